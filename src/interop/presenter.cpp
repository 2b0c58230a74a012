#include "interop/presenter.hpp"

namespace cleave {

void Presenter::start_in_background(std::function<double(std::stop_token)> compute) {
    stop_ = {};
    computing_ = frame_thread_.submit(std::bind_front(std::move(compute), stop_.get_token()));
}

void Presenter::record_sharing_error(const std::function<void()>& operation) {
    try {
        operation();
    } catch (const std::exception& error) {
        sharing_error_ = describe(error);
        throw;
    }
}

bool Presenter::wait_for(std::chrono::microseconds timeout) const {
    return !computing_.is_pending() || computing_.is_ready(timeout);
}

void Presenter::abandon() {
    cancel();
    computing_ = {};
}

Image Presenter::render(PlanRunner& runner, const FrameInputs& frame_inputs) {
    begin(runner, frame_inputs);
    finish();
    return front()->download();
}

}  // namespace cleave
