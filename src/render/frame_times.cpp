#include "render/frame_times.hpp"

#include <algorithm>
#include <cmath>
#include <ranges>

#include "core/error.hpp"

namespace cleave {
namespace {

/// Returns whether the frame shows the checkpoint's step or a later one.
bool reaches_checkpoint(int frame, double rate, const Request& request) {
    return Plan{.step_rate = request.step_rate()}.steps_by(frame / rate, frame) >=
           request.resumption->checkpoint->steps;
}

}  // namespace

double frame_rate(const RenderOptions& options, const Request& request) {
    if (options.fps) return *options.fps;
    for (const Input& input : request.inputs)
        if (input.frame_source) return input.frame_source->timing.rate.value();
    return 60;
}

int frame_after_checkpoint(const RenderOptions& options, const Request& request) {
    constexpr int max_frame = 1'000'000'000;
    const Checkpoint& checkpoint = *request.resumption->checkpoint;
    const double rate = frame_rate(options, request);
    const auto is_done = [&](int frame) {
        if (request.step_rate() == 0) return frame < checkpoint.steps;
        // Several frames may show the same step, so the checkpoint's time says which of them were drawn.
        const double drawn = checkpoint.setup.step_rate == request.step_rate() ? checkpoint.seconds : 0;
        return !reaches_checkpoint(frame, rate, request) || frame <= drawn * rate + 1e-6;
    };
    if (is_done(max_frame))
        throw Error("cannot resume from {}: its step, {}, is past the last frame that can be numbered",
                    checkpoint.file, checkpoint.steps);
    const auto frames = std::views::iota(0, max_frame + 1);
    return *std::ranges::partition_point(frames, is_done);
}

void require_start_after_checkpoint(const RenderOptions& options, const Request& request) {
    if (reaches_checkpoint(options.start, frame_rate(options, request), request)) return;
    throw Error("--start {} is before {}, which continues at frame {}", options.start,
                request.resumption->checkpoint->file, frame_after_checkpoint(options, request));
}

}  // namespace cleave
