#include "preview/preview_worker.hpp"

#include <algorithm>

#include "core/timing/stopwatch.hpp"

namespace cleave {

PreviewWorker::PreviewWorker(const Catalogue& catalogue, Device device,
                             std::optional<Strings> preflight_server)
    : catalogue_(catalogue),
      device_(std::move(device)),
      preflight_server_(std::move(preflight_server)),
      thread_([this](const std::stop_token& stop) { work(stop); }) {}

void PreviewWorker::set_jobs(std::vector<Job> jobs) {
    const std::scoped_lock lock(mutex_);
    const auto drop = [&](const JobKey& known) {
        return std::erase_if(jobs, [&](const Job& job) { return job.key == known; });
    };
    for (const Finished& finished : finished_) drop(finished.key);
    if (running_ && drop(*running_) == 0) {
        cancel_.request_stop();
        running_.reset();
    }
    waiting_.assign(std::make_move_iterator(jobs.begin()), std::make_move_iterator(jobs.end()));
    if (!waiting_.empty()) wake_.notify_one();
}

std::vector<PreviewWorker::Finished> PreviewWorker::take_finished() {
    const std::scoped_lock lock(mutex_);
    return std::exchange(finished_, {});
}

bool PreviewWorker::is_busy() const {
    const std::scoped_lock lock(mutex_);
    return running_ || !waiting_.empty() || !finished_.empty();
}

void PreviewWorker::work(const std::stop_token& stop) {
    std::optional<Previewer> previewer;
    const GetPreviewer get_previewer = [&]() -> Previewer& {
        if (!previewer)
            previewer.emplace(catalogue_, device_,
                              preflight_for(preflight_server_, device_, Preflight::Purpose::Background));
        return *previewer;
    };
    const std::stop_callback on_stop(stop, [this] { set_jobs({}); });
    for (;;) {
        std::unique_lock lock(mutex_);
        if (!wake_.wait(lock, stop, [&] { return !waiting_.empty(); }) || stop.stop_requested()) return;
        const Job job = std::move(waiting_.front());
        waiting_.pop_front();
        running_ = job.key;
        const std::stop_token cancelled = (cancel_ = {}).get_token();
        lock.unlock();

        const Stopwatch stopwatch;
        std::optional<Outcome> outcome;
        try {
            outcome = job.run(get_previewer, cancelled);
        } catch (const Cancelled&) {
            outcome.reset();
        } catch (const cl::Error& error) {
            outcome = as_error(error);
            previewer.reset();  // The context may be lost, so the next job gets a new one.
        } catch (const std::exception& error) {
            outcome = as_error(error);
        }
        lock.lock();
        if (outcome) finished_.push_back({job.key, std::move(*outcome), stopwatch.ms()});
        running_.reset();
    }
}

}  // namespace cleave
