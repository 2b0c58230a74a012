#include "core/thread_pool.hpp"

#include <utility>

namespace cleave {

ThreadPool::BusyThread::~BusyThread() {
    const std::scoped_lock lock(pool.mutex_);
    --pool.unfinished_;
}

std::size_t ThreadPool::thread_count() const {
    const std::scoped_lock lock(mutex_);
    return threads_.size();
}

void ThreadPool::enqueue(std::packaged_task<void()> job) {
    const std::scoped_lock lock(mutex_);
    if (unfinished_ == threads_.size())
        threads_.emplace_back([this](const std::stop_token& stop) { work(stop); });
    jobs_.push_back(std::move(job));
    ++unfinished_;
    has_jobs_.notify_one();
}

void ThreadPool::work(const std::stop_token& stop) {
    std::unique_lock lock(mutex_);
    while (has_jobs_.wait(lock, stop, [this] { return !jobs_.empty(); })) {
        std::packaged_task<void()> job = std::move(jobs_.front());
        jobs_.pop_front();
        lock.unlock();
        std::exchange(job, {})();
        lock.lock();
    }
}

}  // namespace cleave
