#pragma once

#include <io.h>
#include <windows.h>

#include <memory>

#include "platform/descriptor.hpp"

namespace cleave {

/// A deleter that closes a Windows handle.
struct HandleCloser {
    void operator()(HANDLE handle) const { ::CloseHandle(handle); }
};
using Handle = std::unique_ptr<void, HandleCloser>;

inline HANDLE handle_of(const Descriptor& descriptor) {
    return reinterpret_cast<HANDLE>(::_get_osfhandle(descriptor.get()));
}

/// Takes ownership of a handle that Windows has just returned. If the handle is invalid, this sets errno.
Descriptor descriptor_for(HANDLE handle);

/// Sets errno from GetLastError, and returns false.
bool fail_with_errno();

}  // namespace cleave
