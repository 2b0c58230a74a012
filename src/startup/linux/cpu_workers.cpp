#include "startup/cpu_workers.hpp"

#include <pthread.h>
#include <sched.h>
#include <sys/prctl.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <fstream>
#include <random>
#include <string>

#include "startup/own_process.hpp"

namespace cleave {
namespace {

/// Renames the calling thread for a scope. Threads that it starts in that scope inherit the name.
class ScopedThreadName {
public:
    explicit ScopedThreadName(const char* name) {
        ::prctl(PR_GET_NAME, previous_.data());
        ::prctl(PR_SET_NAME, name);
    }
    ~ScopedThreadName() { ::prctl(PR_SET_NAME, previous_.data()); }
    ScopedThreadName(const ScopedThreadName&) = delete;
    ScopedThreadName& operator=(const ScopedThreadName&) = delete;

private:
    std::array<char, 16> previous_{};
};

/// Gives threads that start in this scope a stack of at least that size. Only the used pages cost memory.
class ScopedStackSize {
public:
    explicit ScopedStackSize(std::size_t bytes) {
        ::pthread_getattr_default_np(&defaults_);
        ::pthread_attr_getstacksize(&defaults_, &previous_);
        set(std::max(bytes, previous_));
    }
    ~ScopedStackSize() {
        set(previous_);
        ::pthread_attr_destroy(&defaults_);
    }
    ScopedStackSize(const ScopedStackSize&) = delete;
    ScopedStackSize& operator=(const ScopedStackSize&) = delete;

private:
    void set(std::size_t bytes) {
        ::pthread_attr_setstacksize(&defaults_, bytes);
        ::pthread_setattr_default_np(&defaults_);
    }

    pthread_attr_t defaults_{};
    std::size_t previous_ = 0;
};

std::vector<int> threads_named(const std::string& wanted) {
    std::vector<int> threads;
    std::error_code failure;
    for (std::filesystem::directory_iterator task("/proc/self/task", failure), end; task != end;
         task.increment(failure)) {
        std::string name;
        std::getline(std::ifstream(task->path() / "comm"), name);
        if (name == wanted) threads.push_back(std::stoi(task->path().filename()));
    }
    return threads;
}

/// Returns the cores that this thread may run on, or none if the machine has more cores than a mask can hold.
std::vector<int> allowed_cores() {
    cpu_set_t mask{};
    std::vector<int> cores;
    if (::sched_getaffinity(0, sizeof mask, &mask) != 0) return cores;
    for (int core = 0; core < CPU_SETSIZE; ++core)
        if (CPU_ISSET(core, &mask)) cores.push_back(core);
    return cores;
}

}  // namespace

void limit_cpu_workers() {
    // PoCL 3.1 and earlier read the first variable, and later versions read the second.
    constexpr std::array variables{"POCL_MAX_PTHREAD_COUNT", "POCL_CPU_MAX_CU_COUNT"};
    if (std::ranges::any_of(variables, [](const char* name) { return std::getenv(name) != nullptr; })) return;
    const auto cores = static_cast<int>(allowed_cores().size());
    const int workers = std::min(cores, cpu_quota().value_or(cores));
    if (workers == 0 || workers >= ::sysconf(_SC_NPROCESSORS_ONLN)) return;
    for (const char* name : variables) set_env_default(name, std::to_string(workers).c_str());
}

std::vector<int> threads_started_by(const std::function<void()>& start) {
    constexpr const char* name = "cpu-driver";
    const std::vector<int> earlier = threads_named(name);
    {
        const ScopedThreadName inherited(name);
        // PoCL keeps the private arrays of a whole work-group, up to 4,096 work-items, on a worker's stack.
        const ScopedStackSize stacks(std::size_t{4096} * (16 << 10));
        start();
    }
    std::vector<int> threads = threads_named(name);
    std::erase_if(threads, [&](int thread) { return std::ranges::count(earlier, thread) > 0; });
    return threads;
}

std::vector<std::vector<int>> assign_cores(std::span<const int> cores, std::size_t workers,
                                           std::size_t first) {
    if (workers == 0 || workers > cores.size()) return {};
    std::vector<std::vector<int>> shares(workers);
    for (std::size_t i = 0; i < cores.size(); ++i)
        shares[i % workers].push_back(cores[(first + i) % cores.size()]);
    return shares;
}

void pin_cpu_workers(std::span<const int> threads) {
    if (std::getenv("POCL_AFFINITY") != nullptr) return;
    // The subsets may differ in size. A random start keeps several running copies of cleave from all putting
    // their smaller subsets on the same cores.
    const auto shares = assign_cores(allowed_cores(), threads.size(), std::random_device{}());
    for (std::size_t i = 0; i < shares.size(); ++i) {
        cpu_set_t mask{};
        for (const int core : shares[i]) CPU_SET(core, &mask);
        ::sched_setaffinity(threads[i], sizeof mask, &mask);  // a refusal only costs speed
    }
}

}  // namespace cleave
