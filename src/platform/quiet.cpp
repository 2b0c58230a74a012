#include "platform/quiet.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <cstdio>

namespace cleave {

void reserve_standard_output() {
    std::FILE* own = ::fdopen(::fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0), "w");
    if (own == nullptr) return;
    stdout = own;
    ::dup2(STDERR_FILENO, STDOUT_FILENO);
}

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
