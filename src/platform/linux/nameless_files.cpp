#include <sys/mman.h>

#include "platform/descriptor.hpp"

namespace cleave {

Descriptor Descriptor::nameless() {
    return Descriptor(::memfd_create("cleave", MFD_CLOEXEC));
}

std::string Descriptor::alias() const {
    return "/dev/fd/" + std::to_string(number_);
}

}  // namespace cleave
