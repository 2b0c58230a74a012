#include "runtime/result_bands.hpp"

#include <algorithm>
#include <utility>

#include "core/rounding.hpp"

namespace cleave {

ResultBands::ResultBands(const Executor& executor, PlanRunner& run, const FrameInputs& frame_inputs,
                         std::stop_token stop)
    : executor_(executor),
      run_(run),
      frame_inputs_(frame_inputs),
      holds_one_band_(run.result().layout.size != run.plan().size) {
    if (holds_one_band_)
        run.enqueue_all_but_last(frame_inputs, std::move(stop));
    else
        run.run_and_wait(frame_inputs, nullptr, std::move(stop));
}

Image ResultBands::next() {
    constexpr int usual_pixels = 1 << 20;
    const auto [width, height] = run_.plan().size;
    const int most = holds_one_band_ ? run_.result().layout.size.height : ceil_div(usual_pixels, width);
    const int top = std::exchange(top_, std::min(top_ + most, height));
    if (holds_one_band_) run_.run_last_on_rows(frame_inputs_, top, top_);
    return executor_.download(run_.result(), Rect{0, holds_one_band_ ? 0 : top, {width, top_ - top}});
}

}  // namespace cleave
