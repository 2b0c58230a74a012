#pragma once

#include <condition_variable>
#include <deque>
#include <mutex>
#include <optional>
#include <stop_token>
#include <thread>

#include "runtime/preflight/preflight.hpp"

namespace cleave {

/// Runs code that is meant for a GPU on a CPU device too, in a background thread, to find accesses outside a
/// buffer. A GPU makes such accesses silently, whereas a CPU crashes. Code passes if the CPU cannot build it
/// or cannot finish it in time.
class AddressCheck {
public:
    AddressCheck(const Strings& server, const Device& cpu);

    /// Queues a task. This drops all work for different code, and any queued task that has the same setting.
    void submit(Preflight::Task task);

    /// Returns the out-of-bounds access that has been found in the latest code since the last call, if any.
    std::optional<KernelCrash> take();

    /// Waits until all tasks are done, and then acts like `take`. If the wait times out, the check is
    /// disabled for good.
    std::optional<KernelCrash> wait();

private:
    void work(const std::stop_token& stop);
    std::optional<KernelCrash> find_out_of_bounds(const Preflight::Task& task);

    Preflight preflight_;
    std::mutex mutex_;  // guards the members below
    std::condition_variable_any changed_;
    std::deque<Preflight::Task> waiting_;
    CodeKey code_;  // the code of the latest task
    bool is_working_ = false, is_outdated_ = false;
    std::optional<KernelCrash> out_of_bounds_;
    std::jthread thread_;  // comes last, so that it is joined before the other members are destroyed
};

}  // namespace cleave
