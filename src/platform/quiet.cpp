#include "platform/quiet.hpp"

#include <fcntl.h>
#include <unistd.h>

namespace cleave {

QuietStandardError::QuietStandardError() : saved_(::fcntl(STDERR_FILENO, F_DUPFD_CLOEXEC, 0)) {
    const int nowhere = ::open("/dev/null", O_WRONLY | O_CLOEXEC);
    ::dup2(nowhere, STDERR_FILENO);
    ::close(nowhere);
}

QuietStandardError::~QuietStandardError() {
    ::dup2(saved_, STDERR_FILENO);
    ::close(saved_);
}

}  // namespace cleave
