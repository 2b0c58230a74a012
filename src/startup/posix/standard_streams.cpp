#include "startup/standard_streams.hpp"

#include <fcntl.h>
#include <poll.h>
#include <unistd.h>

#include <cstdio>

#include "startup/posix/system.hpp"

namespace cleave {

bool has_no_reader(int descriptor) {
    pollfd stream{descriptor, POLLOUT};
    return ::poll(&stream, 1, 0) > 0 && (stream.revents & (POLLERR | POLLHUP)) != 0;
}

void secure_standard_streams() {
    // Each open takes the lowest free number. A folder is used because it can be neither read nor written,
    // even when it is reopened through a path such as /dev/stdout.
    for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO})
        if (::fcntl(stream, F_GETFD) < 0) ::open("/", O_RDONLY);
    if (has_standard_error_failed())
        ::dup2(Descriptor::open("/dev/null", Descriptor::Opening::Write).get(), STDERR_FILENO);
}

bool is_standard_error_a_terminal() {
    return ::isatty(STDERR_FILENO) != 0;
}

bool has_standard_error_failed() {
    return std::ferror(stderr) != 0 || has_no_reader(STDERR_FILENO) || ::write(STDERR_FILENO, "", 0) < 0;
}

void reserve_standard_output() {
    std::FILE* own = ::fdopen(::fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0), "w");
    if (own == nullptr) return;
    stdout = own;
    ::dup2(STDERR_FILENO, STDOUT_FILENO);
}

ProcessChannel take_over_standard_streams() {
    Descriptor out(::fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0));
    ::dup2(STDERR_FILENO, STDOUT_FILENO);
    forbid_core_dumps();
    return {Descriptor(STDIN_FILENO), std::move(out)};
}

QuietStandardError::QuietStandardError() : saved_(::fcntl(STDERR_FILENO, F_DUPFD_CLOEXEC, 0)) {
    ::dup2(Descriptor::open("/dev/null", Descriptor::Opening::Write).get(), STDERR_FILENO);
}

QuietStandardError::~QuietStandardError() {
    ::dup2(saved_.get(), STDERR_FILENO);
}

}  // namespace cleave
