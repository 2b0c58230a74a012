#include "render/work_queue.hpp"

#include <utility>

namespace cleave {

WorkQueue::WorkQueue() : thread_([this](const std::stop_token& stop) { work(stop); }) {}

void WorkQueue::wait_for_fewer_than(std::size_t count, std::unique_lock<std::mutex>& lock) {
    changed_.wait(lock, [&] { return jobs_.size() < count || failure_; });
    if (failure_) std::rethrow_exception(failure_);
}

void WorkQueue::add(std::function<void()> job) {
    std::unique_lock lock(mutex_);
    wait_for_fewer_than(3, lock);
    jobs_.push_back(std::move(job));
    changed_.notify_all();
}

void WorkQueue::finish() {
    std::unique_lock lock(mutex_);
    wait_for_fewer_than(1, lock);
}

void WorkQueue::work(const std::stop_token& stop) {
    std::unique_lock lock(mutex_);
    while (!failure_ && changed_.wait(lock, stop, [&] { return !jobs_.empty(); }) && !stop.stop_requested()) {
        const std::function<void()>& job = jobs_.front();
        lock.unlock();
        std::exception_ptr failure;
        try {
            job();
        } catch (const std::exception&) {
            failure = std::current_exception();
        }
        lock.lock();
        failure_ = failure;
        jobs_.pop_front();
        changed_.notify_all();
    }
}

}  // namespace cleave
