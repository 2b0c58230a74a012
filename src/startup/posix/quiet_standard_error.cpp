#include "startup/quiet_standard_error.hpp"

#include <fcntl.h>
#include <unistd.h>

namespace cleave {

QuietStandardError::QuietStandardError() : saved_(::fcntl(STDERR_FILENO, F_DUPFD_CLOEXEC, 0)) {
    ::dup2(Descriptor::open("/dev/null", Descriptor::Opening::Write).get(), STDERR_FILENO);
}

QuietStandardError::~QuietStandardError() {
    ::dup2(saved_.get(), STDERR_FILENO);
}

}  // namespace cleave
