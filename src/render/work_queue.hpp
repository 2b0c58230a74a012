#pragma once

#include <condition_variable>
#include <deque>
#include <exception>
#include <functional>
#include <mutex>
#include <stop_token>
#include <thread>

namespace cleave {

/// Runs jobs in order on its own thread, while the owner prepares the next ones. If a job throws, no more
/// jobs run, and the owner's next call rethrows the exception. The destructor drops jobs that have not
/// started.
class WorkQueue {
public:
    WorkQueue();

    /// Queues a job. If a few jobs are already queued, waits for one of them to finish first.
    void add(std::function<void()> job);

    /// Waits until all the jobs are done.
    void finish();

private:
    void wait_for_fewer_than(std::size_t count, std::unique_lock<std::mutex>& lock);
    void work(const std::stop_token& stop);

    std::mutex mutex_;
    std::condition_variable_any changed_;
    std::deque<std::function<void()>> jobs_;  // the first may be running
    std::exception_ptr failure_;
    std::jthread thread_;
};

}  // namespace cleave
