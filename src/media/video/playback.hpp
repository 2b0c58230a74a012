#pragma once

#include "media/video/frame_reader.hpp"

namespace cleave {

/// Footage as a window plays it: the caller keeps the clock, and asks what to show. It loops, seeks when the
/// clock jumps, and drops frames rather than lag. No call waits for decoding. Use it from one thread.
class Playback {
public:
    explicit Playback(std::shared_ptr<const FrameSource> frame_source);

    /// A frame to show in place of the last one given, if one is due and ready. A live source gives its
    /// newest, whatever the time. Throws, once, if decoding has failed.
    std::optional<Frame> frame_at(double seconds);

    /// The number of the frame last given, from 0 in each loop.
    int frame() const;

    /// Whether a frame for the time last asked about is still to come. If so, ask again, even while paused.
    bool is_behind() const { return frame_source_->is_live() || (!has_failed_ && given_ != wanted_); }

    /// Of one loop; 0 if it is live.
    double seconds() const { return frame_source_->seconds(); }

    const FrameSource& frame_source() const { return *frame_source_; }

private:
    std::int64_t position_at(double seconds) const;

    std::shared_ptr<const FrameSource> frame_source_;
    FrameReader reader_;
    std::int64_t given_ = -1, wanted_ = 0, next_ = 0;  // positions; the reader gives none before `next_`
    bool is_seeking_ = false, has_failed_ = false;
};

}  // namespace cleave
