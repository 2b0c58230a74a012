#include "platform/interruption.hpp"

#include <fcntl.h>
#include <fmt/format.h>

#include <csignal>
#include <mutex>
#include <random>
#include <set>
#include <thread>

namespace cleave {
namespace {

struct Leftovers {
    std::mutex mutex;
    std::set<std::filesystem::path> files;
};

/// Signals come to the whole process, so this list is the whole process's. It outlives `main` with the
/// thread that reads it.
Leftovers& leftovers() {
    static Leftovers& list = *new Leftovers;
    return list;
}

void wait_and_clean_up(sigset_t signals) {
    int signal = 0;
    sigwait(&signals, &signal);
    const std::scoped_lock no_more_files(leftovers().mutex);
    for (const auto& file : leftovers().files) ::unlink(file.c_str());
    std::signal(signal, SIG_DFL);
    pthread_sigmask(SIG_UNBLOCK, &signals, nullptr);
    std::raise(signal);
}

}  // namespace

void clean_up_on_interruption() {
    sigset_t signals;
    sigemptyset(&signals);
    for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
        struct sigaction action {};
        sigaction(signal, nullptr, &action);
        if (action.sa_handler != SIG_IGN) sigaddset(&signals, signal);  // nohup ignores one on purpose
    }
    pthread_sigmask(SIG_BLOCK, &signals, nullptr);
    std::thread(wait_and_clean_up, signals).detach();
}

TemporaryFile::TemporaryFile(const std::filesystem::path& folder, mode_t mode) {
    // Not mkstemp, whose files ignore the umask.
    std::random_device random;
    path_ = folder / fmt::format(".cleave-{:08x}{:08x}", random(), random());
    const std::scoped_lock lock(leftovers().mutex);
    leftovers().files.insert(path_);
    descriptor_ = Descriptor(::open(path_.c_str(), O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, mode));
}

TemporaryFile::~TemporaryFile() {
    const std::scoped_lock lock(leftovers().mutex);
    if (descriptor_.get() >= 0) ::unlink(path_.c_str());
    leftovers().files.erase(path_);
}

}  // namespace cleave
