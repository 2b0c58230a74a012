#include "startup/own_process.hpp"

#include <pthread.h>
#include <sys/resource.h>
#include <unistd.h>

#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <thread>

#include "platform/temporary_file.hpp"
#include "startup/posix/system.hpp"

namespace cleave {
namespace {

/// SIGPIPE goes only to the thread that wrote, so that thread forwards it to the cleanup thread as this
/// signal.
constexpr int broken_pipe_signal = SIGUSR2;

/// Ends the process if standard output has lost its reader. The signal does not say which pipe broke, so if
/// it could have been standard error, the write just fails.
void forward_broken_pipe(int) {
    if (!has_no_reader(::fileno(stdout)) || has_no_reader(::fileno(stderr))) return;
    ::kill(::getpid(), broken_pipe_signal);
    while (true) ::pause();
}

/// A thread that has crashed can safely do almost nothing, so it wakes another thread with this signal.
constexpr int crash_signal = SIGUSR1;

sigset_t only(int signal) {
    sigset_t signals;
    sigemptyset(&signals);
    sigaddset(&signals, signal);
    return signals;
}

void wait_for(int signal) {
    const sigset_t signals = only(signal);
    sigwait(&signals, &signal);
}

/// The other thread ends the process if it finds an explanation, and otherwise sounds the alarm early.
void forward_crash(int signal) {
    constexpr unsigned int wait_s = 3;
    ::alarm(wait_s);
    ::kill(::getpid(), crash_signal);
    wait_for(SIGALRM);
    std::signal(signal, SIG_DFL);
    std::raise(signal);
}

bool is_ignored(int signal) {
    struct sigaction action {};
    sigaction(signal, nullptr, &action);
    return action.sa_handler == SIG_IGN;
}

void wait_and_clean_up(sigset_t signals) {
    int signal = 0;
    sigwait(&signals, &signal);
    if (signal == broken_pipe_signal) signal = SIGPIPE;
    const auto no_more_files = TemporaryFile::remove_all();
    std::signal(signal, SIG_DFL);
    pthread_sigmask(SIG_UNBLOCK, &signals, nullptr);
    std::raise(signal);
}

}  // namespace

void handle_signals() {
    std::signal(SIGXFSZ, SIG_IGN);
    sigset_t signals;
    sigemptyset(&signals);
    for (const int signal : {SIGINT, SIGTERM, SIGHUP})
        if (!is_ignored(signal)) sigaddset(&signals, signal);  // nohup ignores SIGHUP on purpose
    sigaddset(&signals, broken_pipe_signal);
    if (!is_ignored(SIGPIPE)) std::signal(SIGPIPE, forward_broken_pipe);
    pthread_sigmask(SIG_BLOCK, &signals, nullptr);
    sigset_t crashes = only(crash_signal);
    sigaddset(&crashes, SIGALRM);
    pthread_sigmask(SIG_BLOCK, &crashes, nullptr);
    std::thread(wait_and_clean_up, signals).detach();
}

void explain_crashes(std::function<std::optional<std::string>()> explain) {
    std::thread([explain = std::move(explain)] {
        wait_for(crash_signal);
        const std::optional<std::string> message = explain();
        if (!message) {
            ::kill(::getpid(), SIGALRM);
            return;
        }
        const auto no_more_files = TemporaryFile::remove_all();
        ::dprintf(::fileno(stderr), "%s\n", message->c_str());
        std::_Exit(1);
    }).detach();
    for (const int signal : {SIGSEGV, SIGBUS, SIGILL, SIGABRT}) std::signal(signal, forward_crash);
}

void end_with_parent() {
    std::thread([parent = ::getppid()] {
        while (::getppid() == parent) ::sleep(1);
        std::_Exit(1);
    }).detach();
}

void set_env_default(const char* name, const char* value) {
    ::setenv(name, value, 0);
}

void lower_thread_priority() {
#ifdef __linux__
    constexpr int added_niceness = 5;
    ::setpriority(PRIO_PROCESS, 0, ::getpriority(PRIO_PROCESS, 0) + added_niceness);
#endif
}

}  // namespace cleave
