#include "interop/presenter.hpp"

namespace cleave {

void Presenter::in_background(std::function<double(std::stop_token)> compute) {
    stop_ = {};
    computing_ = frame_thread_.submit(std::bind_front(std::move(compute), stop_.get_token()));
}

void Presenter::handing_over(const std::function<void()>& step) {
    try {
        step();
    } catch (const std::exception& error) {
        sharing_fault_ = describe(error);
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

Image Presenter::render(PlanRunner& run, const FrameInputs& frame_inputs) {
    begin(run, frame_inputs);
    finish();
    return front()->download();
}

}  // namespace cleave
