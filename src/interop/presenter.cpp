#include "interop/presenter.hpp"

#include "core/stopwatch.hpp"

namespace cleave {

void Presenter::compute(Run& run, const Moment& moment, const cl::Memory* shared_image,
                        std::function<void()> then) {
    stop_ = {};
    computing_ = std::async(std::launch::async,
                            [&run, moment, shared_image, then = std::move(then), stop = stop_.get_token()] {
                                const Stopwatch stopwatch;
                                try {
                                    run.enqueue(moment, shared_image, stop);
                                } catch (const Cancelled&) {
                                    run.finish();
                                    throw;
                                }
                                run.finish();
                                const double ms = stopwatch.ms();
                                if (then) then();
                                return ms;
                            });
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
