#pragma once

#include "media/video/frame_reader.hpp"

namespace cleave {

/// Plays a FrameSource for the window. The caller keeps the clock and asks which frame to show. Playback
/// loops, seeks when the clock jumps, and drops frames rather than falling behind. No call waits for
/// decoding. Use it from one thread.
class Playback {
public:
    explicit Playback(std::shared_ptr<const FrameSource> frame_source);

    /// Returns a new frame to show, if one is due and has been decoded. A live source returns its newest
    /// frame, whatever the time. If decoding has failed, this throws once.
    std::optional<Frame> frame_at(double seconds);

    /// Returns the number of the frame last returned. It restarts from 0 in each loop.
    int frame() const;

    /// Returns whether the frame for the last requested time has yet to arrive. If so, call `frame_at` again,
    /// even while paused.
    bool is_behind() const { return frame_source_->is_live() || (!has_failed_ && given_ != wanted_); }

    /// Returns the length of one loop, or 0 for a live source.
    double seconds() const { return frame_source_->seconds(); }

    const FrameSource& frame_source() const { return *frame_source_; }

private:
    std::int64_t position_at(double seconds) const;

    std::shared_ptr<const FrameSource> frame_source_;
    FrameReader reader_;
    // These are FrameReader positions. The reader returns no frame before `next_`.
    std::int64_t given_ = -1, wanted_ = 0, next_ = 0;
    bool is_seeking_ = false, has_failed_ = false;
};

}  // namespace cleave
