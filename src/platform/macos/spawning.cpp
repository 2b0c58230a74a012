#include "platform/posix/spawning.hpp"

#include <spawn.h>
#include <sys/socket.h>

namespace cleave {

std::array<Descriptor, 2> socket_pair() {
    std::array ends{-1, -1};
    ::socketpair(AF_UNIX, SOCK_STREAM, 0, ends.data());
    return {Descriptor(ends[0]), Descriptor(ends[1])};
}

int spawn_flags() {
    return POSIX_SPAWN_CLOEXEC_DEFAULT;
}

}  // namespace cleave
