#pragma once

#include "engine/engine.hpp"
#include "media/video/playback.hpp"

namespace cleave {

/// Plays the inputs that have footage, by a clock that the caller keeps, and feeds their frames to runs.
/// No call waits for decoding.
class VideoInputs {
public:
    /// Returns whether the first footage is another than before. What is not among the inputs stops.
    bool load(std::span<const Input> inputs);

    /// Takes up the frames that are due. A live source's are left while paused. Throws if decoding fails.
    void advance(double seconds, bool paused);

    /// Whether a frame that is due is still being decoded.
    bool is_behind() const;

    /// Whether `feed` would change its picture.
    bool is_ahead_of(const PreparedRun& prepared) const;
    void feed(const std::shared_ptr<PreparedRun>& prepared);

    /// That of the first input that has footage; null if none has.
    const Playback* lead() const { return tracks_.empty() ? nullptr : &tracks_.begin()->second.playback; }

private:
    struct Track {
        explicit Track(const std::shared_ptr<const FrameSource>& frame_source) : playback(frame_source) {}

        Playback playback;
        std::optional<Frame> frame;
        std::weak_ptr<PreparedRun> fed;  ///< the run that has that frame
    };

    std::map<std::size_t, Track> tracks_;
};

}  // namespace cleave
