#include "interop/presenter.hpp"

namespace cleave {

void Presenter::in_background(std::function<double(std::stop_token)> compute) {
    stop_ = {};
    computing_ = std::async(std::launch::async, std::move(compute), stop_.get_token());
}

void Presenter::handing_over(const std::function<void()>& step) {
    try {
        step();
    } catch (const std::exception& error) {
        sharing_fault_ = describe(error);
        throw;
    }
}

bool Presenter::wait_for(std::chrono::microseconds patience) const {
    return !computing_.valid() || computing_.wait_for(patience) == std::future_status::ready;
}

void Presenter::abandon() {
    cancel();
    computing_ = {};
}

Image Presenter::render(Run& run, const Moment& moment) {
    begin(run, moment);
    finish();
    return front()->download();
}

}  // namespace cleave
