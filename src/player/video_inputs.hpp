#pragma once

#include <map>
#include <memory>
#include <optional>
#include <span>

#include "engine/engine.hpp"
#include "media/video/playback.hpp"

namespace cleave {

/// Plays the video inputs by the caller's clock, and feeds their frames to runs. No call waits for decoding.
class VideoInputs {
public:
    /// Starts playing the videos among `inputs`, and stops all others. Returns whether the first video has
    /// changed.
    bool load(std::span<const Input> inputs);

    /// Fetches the frames that are due. A camera is skipped while paused. Throws if decoding fails.
    void advance(double seconds, bool paused);

    /// Returns whether a frame that is due is still being decoded.
    bool is_behind() const;

    /// Returns whether there is a frame that `feed` has not yet given to that run.
    bool is_ahead_of(const PreparedRun& prepared) const;
    void feed(const std::shared_ptr<PreparedRun>& prepared);

    /// Returns the playback of the first video input, or null if there is none.
    const Playback* lead() const { return tracks_.empty() ? nullptr : &tracks_.begin()->second.playback; }

private:
    /// One video's playback and its current frame.
    struct Track {
        explicit Track(const std::shared_ptr<const FrameSource>& frame_source) : playback(frame_source) {}

        Playback playback;
        std::optional<Frame> frame;
        std::weak_ptr<PreparedRun> fed;  ///< the run that `frame` was last fed to
    };

    std::map<std::size_t, Track> tracks_;
};

}  // namespace cleave
