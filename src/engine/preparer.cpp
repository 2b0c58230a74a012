#include "engine/preparer.hpp"

namespace cleave {

Preparer::Preparer(const Catalogue& catalogue, Executor& executor)
    : engine_(catalogue, executor), thread_([this](const std::stop_token& stop) { work(stop); }) {}

void Preparer::submit(Request request) {
    const std::scoped_lock lock(mutex_);
    request_ = std::move(request);
    wake_.notify_one();
}

std::optional<Preparer::Outcome> Preparer::take() {
    const std::scoped_lock lock(mutex_);
    return std::exchange(outcome_, std::nullopt);
}

bool Preparer::is_busy() const {
    const std::scoped_lock lock(mutex_);
    return working_ || request_ || outcome_;
}

void Preparer::work(const std::stop_token& stop) {
    std::shared_ptr<Prepared> last;
    std::unique_lock lock(mutex_);
    while (wake_.wait(lock, stop, [&] { return request_.has_value(); }) && !stop.stop_requested()) {
        const Request request = *std::exchange(request_, std::nullopt);
        working_ = true;
        lock.unlock();
        Outcome outcome;
        try {
            outcome.prepared = last = engine_.prepare(request, last.get());
        } catch (const std::exception& error) {
            outcome.error = describe(error);
        }
        lock.lock();
        outcome_ = std::move(outcome);
        working_ = false;
    }
}

}  // namespace cleave
