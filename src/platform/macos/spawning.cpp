#include "platform/posix/spawning.hpp"

#include <mach-o/dyld.h>
#include <spawn.h>
#include <sys/param.h>
#include <sys/resource.h>
#include <sys/socket.h>

#include "platform/process.hpp"

namespace cleave {

std::array<Descriptor, 2> socket_pair() {
    std::array ends{-1, -1};
    ::socketpair(AF_UNIX, SOCK_STREAM, 0, ends.data());
    return {Descriptor(ends[0]), Descriptor(ends[1])};
}

int spawn_flags() {
    return POSIX_SPAWN_CLOEXEC_DEFAULT;
}

void forbid_core_dumps() {
    const rlimit none{};
    ::setrlimit(RLIMIT_CORE, &none);
}

std::string this_program() {
    std::array<char, MAXPATHLEN> path{};
    std::uint32_t room = path.size();
    ::_NSGetExecutablePath(path.data(), &room);
    return path.data();
}

}  // namespace cleave
