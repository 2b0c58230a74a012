#include "platform/process.hpp"

#include <fcntl.h>
#include <poll.h>
#include <spawn.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <system_error>

#include "core/error.hpp"

namespace cleave {

Channel::~Channel() {
    ::close(socket_);
}

bool Channel::write(std::span<const std::byte> bytes) const {
    while (!bytes.empty()) {
        const ssize_t count = TEMP_FAILURE_RETRY(::send(socket_, bytes.data(), bytes.size(), MSG_NOSIGNAL));
        if (count <= 0) return false;
        bytes = bytes.subspan(count);
    }
    return true;
}

bool Channel::read(std::span<std::byte> bytes) const {
    while (!bytes.empty()) {
        const ssize_t count = TEMP_FAILURE_RETRY(::read(socket_, bytes.data(), bytes.size()));
        if (count <= 0) return false;
        bytes = bytes.subspan(count);
    }
    return true;
}

bool Channel::is_readable(std::chrono::milliseconds patience) const {
    pollfd wanted{socket_, POLLIN};
    return ::poll(&wanted, 1, static_cast<int>(patience.count())) > 0;
}

Process::Process(const Names& arguments) {
    const auto fail = [&](int code) {
        throw Error("cannot start {}: {}", arguments.at(0), std::generic_category().message(code));
    };
    std::array<int, 2> ends{};
    if (::socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) fail(errno);
    channel_.emplace(ends[0]);
    const Channel childs_end(ends[1]);

    std::vector<char*> words;
    for (const std::string& argument : arguments) words.push_back(const_cast<char*>(argument.c_str()));
    words.push_back(nullptr);
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, ends[1], STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO);
    posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, "/dev/null", O_WRONLY, 0);
    const int failure = ::posix_spawnp(&id_, words[0], &actions, nullptr, words.data(), environ);
    posix_spawn_file_actions_destroy(&actions);
    if (failure != 0) fail(failure);
}

Process::~Process() {
    if (id_ == 0) return;
    ::kill(id_, SIGKILL);
    wait_for_signal();
}

int Process::wait_for_signal() {
    int status = 0;
    TEMP_FAILURE_RETRY(::waitpid(id_, &status, 0));
    id_ = 0;
    return WIFSIGNALED(status) ? WTERMSIG(status) : 0;
}

std::string this_program() {
    return "/proc/self/exe";
}

int take_over_standard_streams() {
    ::dup2(STDERR_FILENO, STDOUT_FILENO);
    ::prctl(PR_SET_DUMPABLE, 0);
    return STDIN_FILENO;
}

int own_process_id() {
    return ::getpid();
}

bool is_running(int process_id) {
    return ::kill(process_id, 0) == 0;
}

}  // namespace cleave
