#include "gui/warps/model_worker.hpp"

#include <utility>

#include "startup/own_process.hpp"

namespace cleave {

ModelWorker::ModelWorker(const Catalogue& catalogue, Device device, std::shared_ptr<Preflight> preflight)
    : catalogue_(catalogue), device_(std::move(device)), preflight_(std::move(preflight)) {}

Engine& ModelWorker::engine() {
    if (engine_ && executor_->is_lost()) engine_.reset();
    return engine_ ? *engine_ : engine_.emplace(catalogue_, executor_.emplace(device_), preflight_);
}

void ModelWorker::begin(const ModelJob& job, Request request, SourceTexts texts) {
    request.stop = (stop_ = {}).get_token();
    if (preflight_) preflight_->cancel_when([stop = request.stop] { return stop.stop_requested(); });
    running_ = pool_.submit(
        [this, job, wanted = std::move(request), open = std::move(texts)]() -> std::optional<ModelAnswer> {
            if (!executor_) lower_thread_priority();
            try {
                return answer_to(job, engine(), wanted, open);
            } catch (const Cancelled&) {
                return std::nullopt;
            } catch (const std::exception& error) {
                return failure_of(job, as_error(error));
            }
        });
}

std::optional<ModelAnswer> ModelWorker::take() {
    std::optional<ModelAnswer> answer = running_.take();
    return stop_.stop_requested() ? std::nullopt : std::move(answer);
}

}  // namespace cleave
