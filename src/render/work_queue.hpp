#pragma once

#include <condition_variable>
#include <deque>
#include <functional>
#include <mutex>
#include <thread>

namespace cleave {

/// Does jobs in order on a thread of its own, while its owner makes the next ones. The first job to throw
/// ends the work, and the owner's next call throws that. Jobs not begun by the end of the scope are dropped.
class WorkQueue {
public:
    WorkQueue();

    /// Waits while it is a few jobs behind.
    void add(std::function<void()> job);

    /// Waits until all are done.
    void finish();

private:
    void wait_for_fewer_than(std::size_t count, std::unique_lock<std::mutex>& lock);
    void work(const std::stop_token& stop);

    std::mutex mutex_;
    std::condition_variable_any changed_;
    std::deque<std::function<void()>> jobs_;  // the first may be under way
    std::exception_ptr failure_;
    std::jthread thread_;
};

}  // namespace cleave
