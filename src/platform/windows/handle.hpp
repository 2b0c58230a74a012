#pragma once

#include <io.h>
#include <windows.h>

#include <memory>

#include "platform/descriptor.hpp"

namespace cleave {

struct HandleCloser {
    void operator()(HANDLE handle) const { ::CloseHandle(handle); }
};
using Handle = std::unique_ptr<void, HandleCloser>;

inline HANDLE handle_of(const Descriptor& descriptor) {
    return reinterpret_cast<HANDLE>(::_get_osfhandle(descriptor.get()));
}

/// Takes over what a call to Windows has just returned, or its error.
Descriptor descriptor_for(HANDLE handle);

/// Sets errno from the last error of Windows, and returns false.
bool fail_with_errno();

}  // namespace cleave
