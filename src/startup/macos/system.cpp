#include "startup/posix/system.hpp"

#include <mach-o/dyld.h>
#include <sys/param.h>
#include <sys/resource.h>

#include <array>
#include <cstdint>

#include "startup/own_process.hpp"

namespace cleave {

void forbid_core_dumps() {
    const rlimit none{};
    ::setrlimit(RLIMIT_CORE, &none);
}

std::string this_program() {
    std::array<char, MAXPATHLEN> path{};
    std::uint32_t capacity = path.size();
    ::_NSGetExecutablePath(path.data(), &capacity);
    return path.data();
}

}  // namespace cleave
