#include "media/video/playback.hpp"

#include <algorithm>
#include <cmath>

namespace cleave {

Playback::Playback(std::shared_ptr<const FrameSource> frame_source)
    : frame_source_(std::move(frame_source)), reader_(frame_source_, 0, true) {}

std::int64_t Playback::position_at(double time) const {
    if (frame_source_->is_live()) return INT64_MAX;
    time = std::max(time, 0.0) + 1e-6;
    const double loop = std::floor(time / seconds());
    return static_cast<std::int64_t>(loop) * frame_source_->frames +
           std::clamp(frame_source_->timing.frame_at(time - loop * seconds()), 0, frame_source_->frames - 1);
}

std::optional<Frame> Playback::frame_at(double time) {
    // A seek costs about as much as decoding this many frames.
    constexpr int longest_catch_up = 60;
    wanted_ = position_at(time);
    // A forward seek must deliver a frame before the next one starts, or a slow decoder would never deliver
    // any.
    const bool is_far = !frame_source_->is_live() && !is_seeking_ && wanted_ > next_ + longest_catch_up;
    if (is_far || (wanted_ < next_ && wanted_ != given_)) {
        reader_.seek(next_ = wanted_);
        is_seeking_ = true;
    }
    const bool had_failed = std::exchange(has_failed_, true);  // The flag stays set if the next line throws.
    const auto numbered = reader_.take_up_to(wanted_);
    has_failed_ = had_failed && !numbered;
    if (!numbered) return std::nullopt;
    given_ = numbered->position;
    next_ = given_ + 1;
    is_seeking_ = false;
    return numbered->frame;
}

int Playback::frame() const {
    const std::int64_t position = std::max<std::int64_t>(given_, 0);
    return static_cast<int>(frame_source_->is_live() ? position : position % frame_source_->frames);
}

}  // namespace cleave
