#include "startup/posix/system.hpp"

#include <sys/prctl.h>

#include "startup/own_process.hpp"

namespace cleave {

// Setting RLIMIT_CORE to zero would not stop a dump that is piped to a crash reporter.
void forbid_core_dumps() {
    ::prctl(PR_SET_DUMPABLE, 0);
}

std::string this_program() {
    return "/proc/self/exe";
}

}  // namespace cleave
