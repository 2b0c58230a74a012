#include "platform/posix/spawning.hpp"

#include <sys/prctl.h>
#include <sys/socket.h>

#include "platform/process.hpp"

namespace cleave {

std::array<Descriptor, 2> socket_pair() {
    std::array ends{-1, -1};
    ::socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data());
    return {Descriptor(ends[0]), Descriptor(ends[1])};
}

int spawn_flags() {
    return 0;  // each descriptor closes itself
}

// A limit of zero would not stop a dump that is piped to a crash reporter.
void forbid_core_dumps() {
    ::prctl(PR_SET_DUMPABLE, 0);
}

std::string this_program() {
    return "/proc/self/exe";
}

}  // namespace cleave
