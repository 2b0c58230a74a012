#include "platform/posix/spawning.hpp"

#include <sys/socket.h>

namespace cleave {

std::array<Descriptor, 2> socket_pair() {
    std::array ends{-1, -1};
    ::socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data());
    return {Descriptor(ends[0]), Descriptor(ends[1])};
}

int spawn_flags() {
    return 0;  // every descriptor is already opened with close-on-exec
}

}  // namespace cleave
