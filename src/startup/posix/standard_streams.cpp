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
    // With a descriptor of its own, `stderr` keeps working while another thread has a QuietStandardError.
    if (std::FILE* own = ::fdopen(::fcntl(STDERR_FILENO, F_DUPFD_CLOEXEC, STDERR_FILENO + 1), "w")) {
        std::setvbuf(own, nullptr, _IONBF, 0);
        stderr = own;
    }
}

bool is_standard_error_a_terminal() {
    return ::isatty(::fileno(stderr)) != 0;
}

bool has_standard_error_failed() {
    const int descriptor = ::fileno(stderr);
    return std::ferror(stderr) != 0 || has_no_reader(descriptor) || ::write(descriptor, "", 0) < 0;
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

QuietStandardError::QuietStandardError() : saved_(::fcntl(::fileno(stderr), F_DUPFD_CLOEXEC, 0)) {
    ::dup2(Descriptor::open("/dev/null", Descriptor::Opening::Write).get(), STDERR_FILENO);
}

QuietStandardError::~QuietStandardError() {
    ::dup2(saved_.get(), STDERR_FILENO);
}

}  // namespace cleave
