#pragma once

#include <chrono>
#include <condition_variable>
#include <deque>
#include <future>
#include <mutex>
#include <optional>
#include <thread>
#include <vector>

namespace cleave {

/// The result of a job that a ThreadPool runs. It waits for the job when it is destroyed or replaced, so a
/// job may use whatever outlives its Task.
template <typename Result>
class Task {
public:
    Task() = default;
    explicit Task(std::future<Result> future) : future_(std::move(future)) {}
    Task(Task&&) noexcept = default;
    Task& operator=(Task other) noexcept {
        std::swap(future_, other.future_);
        return *this;
    }
    ~Task() { wait(); }

    /// Returns whether there is a job whose result has not been taken.
    bool is_pending() const { return future_.valid(); }
    bool is_ready(std::chrono::microseconds timeout = {}) const {
        return is_pending() && future_.wait_for(timeout) == std::future_status::ready;
    }
    void wait() const {
        if (is_pending()) future_.wait();
    }
    /// Waits for the job, and returns its result or throws its exception. Call it once.
    Result take() { return future_.get(); }

private:
    std::future<Result> future_;
};

/// Runs jobs in the background, on threads that it keeps for later jobs. It starts another thread whenever
/// all are busy, so a long job never delays a short one. Any thread may submit jobs.
class ThreadPool {
public:
    ThreadPool() = default;
    ThreadPool(const ThreadPool&) = delete;
    ThreadPool& operator=(const ThreadPool&) = delete;

    template <typename Job>
    [[nodiscard]] Task<std::invoke_result_t<Job>> submit(Job job) {
        std::packaged_task<std::invoke_result_t<Job>()> task(
            [this, job = std::optional(std::move(job))]() mutable {
                // Two things must happen before the result is ready: the job releases what it captured, and
                // the thread is counted as free for the next job.
                const BusyThread busy{*this};
                Job running = std::move(*job);
                job.reset();
                return running();
            });
        Task result(task.get_future());
        enqueue(std::packaged_task<void()>(std::move(task)));
        return result;
    }

    std::size_t thread_count() const;

private:
    /// Marks a job as finished at the end of its scope.
    struct BusyThread {
        ThreadPool& pool;
        ~BusyThread();
    };

    void enqueue(std::packaged_task<void()> job);
    void work(const std::stop_token& stop);

    mutable std::mutex mutex_;
    std::condition_variable_any has_jobs_;
    std::deque<std::packaged_task<void()>> jobs_;
    std::size_t unfinished_ = 0;
    // The threads are declared last, so that they are joined before the other members are destroyed.
    std::vector<std::jthread> threads_;
};

}  // namespace cleave
