#include "platform/process.hpp"

#include <fcntl.h>
#include <spawn.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <csignal>
#include <cstdlib>
#include <cstring>
#include <fstream>
#include <string_view>
#include <system_error>
#include <vector>

#include "core/error.hpp"
#include "platform/posix/spawning.hpp"

extern "C" char** environ;  // NOLINT(readability-redundant-declaration): macOS has it in no header

namespace cleave {
namespace {

ExitStatus exit_status_of(int status) {
    using enum ExitStatus::Kind;
    if (!WIFSIGNALED(status)) return {status == 0 ? Succeeded : Failed};
    const int signal = WTERMSIG(status);
    return {signal == SIGKILL                       ? Killed
            : signal == SIGSEGV || signal == SIGBUS ? OutOfBounds
                                                    : Crashed,
            ::strsignal(signal)};
}

}  // namespace

Process::Process(const Strings& arguments, const ProcessOptions& options) {
    const auto fail = [&](int code) {
        throw Error("cannot start {}: {}", arguments.at(0), std::generic_category().message(code));
    };
    auto [own_end, childs_end] = socket_pair();
    if (!own_end) fail(errno);
    constexpr int buffer_bytes = 1 << 22;  // enough for a video frame, though the system may allow less
    for (const int end : {own_end.get(), childs_end.get()})
        ::setsockopt(end, SOL_SOCKET, SO_SNDBUF, &buffer_bytes, sizeof buffer_bytes);
    Descriptor writing_end(::fcntl(own_end.get(), F_DUPFD_CLOEXEC, 0));
    if (!writing_end) fail(errno);
    channel_.emplace(std::move(own_end), std::move(writing_end));
    errors_ = options.keeps_errors ? Descriptor::nameless()
                                   : Descriptor::open("/dev/null", Descriptor::Opening::Write);

    std::vector<char*> argv;
    for (const std::string& argument : arguments) argv.push_back(const_cast<char*>(argument.c_str()));
    argv.push_back(nullptr);
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, childs_end.get(), STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&actions, childs_end.get(), STDOUT_FILENO);
    posix_spawn_file_actions_adddup2(&actions, errors_.get(), STDERR_FILENO);
    for (const int file : options.files) posix_spawn_file_actions_adddup2(&actions, file, file);
    // Reset the signal mask. The child would otherwise inherit the signals that this process blocks for its
    // own cleanup.
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setflags(&attributes,
                             static_cast<short>(spawn_flags() | POSIX_SPAWN_SETSIGMASK |
                                                (options.is_helper ? POSIX_SPAWN_SETPGROUP : 0)));
    pid_t id = 0;
    const int failure = ::posix_spawnp(&id, argv[0], &actions, &attributes, argv.data(), environ);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    if (failure != 0) fail(failure);
    id_ = id;
    constexpr int niceness = 15;
    if (options.is_background) ::setpriority(PRIO_PROCESS, id, niceness);
}

Process::~Process() {
    if (exit_status_) return;
    ::kill(static_cast<pid_t>(id_), SIGKILL);
    wait();
}

const ExitStatus& Process::wait() {
    if (exit_status_) return *exit_status_;
    int status = 0;
    retry_if_interrupted([&] { return ::waitpid(static_cast<pid_t>(id_), &status, 0); });
    return exit_status_.emplace(exit_status_of(status));
}

bool is_on_path(const std::string& program) {
    const char* path = std::getenv("PATH");
    return std::ranges::any_of(split(path != nullptr ? path : "/bin:/usr/bin", ":"),
                               [&](std::string_view folder) {
                                   return ::access(fmt::format("{}/{}", folder, program).c_str(), X_OK) == 0;
                               });
}

void limit_memory_growth(std::size_t bytes) {
    std::size_t pages = 0;  // This stays 0 on a system without /proc, where the limit is then on the total.
    std::ifstream("/proc/self/statm") >> pages;
    const rlim_t most = pages * ::sysconf(_SC_PAGESIZE) + bytes;
    const rlimit limit{most, most};
    ::setrlimit(RLIMIT_AS, &limit);
}

int own_process_id() {
    return ::getpid();
}

}  // namespace cleave
