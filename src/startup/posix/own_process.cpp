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

/// SIGPIPE comes only to the thread that wrote, which passes it on as this.
constexpr int pipe_is_broken = SIGUSR2;

/// Nothing tells which pipe was written to. If it may have been standard error, the write only fails.
void pass_on_broken_pipe(int) {
    if (!has_no_reader(::fileno(stdout)) || has_no_reader(STDERR_FILENO)) return;
    ::kill(::getpid(), pipe_is_broken);
    while (true) ::pause();
}

bool is_ignored(int signal) {
    struct sigaction action {};
    sigaction(signal, nullptr, &action);
    return action.sa_handler == SIG_IGN;
}

void wait_and_clean_up(sigset_t signals) {
    int signal = 0;
    sigwait(&signals, &signal);
    if (signal == pipe_is_broken) signal = SIGPIPE;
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
        if (!is_ignored(signal)) sigaddset(&signals, signal);  // nohup ignores one on purpose
    sigaddset(&signals, pipe_is_broken);
    if (!is_ignored(SIGPIPE)) std::signal(SIGPIPE, pass_on_broken_pipe);
    pthread_sigmask(SIG_BLOCK, &signals, nullptr);
    std::thread(wait_and_clean_up, signals).detach();
}

void suggest_variable(const char* name, const char* value) {
    ::setenv(name, value, 0);
}

void lower_thread_priority() {
#ifdef __linux__
    constexpr int steps = 5;
    ::setpriority(PRIO_PROCESS, 0, ::getpriority(PRIO_PROCESS, 0) + steps);
#endif
}

}  // namespace cleave
