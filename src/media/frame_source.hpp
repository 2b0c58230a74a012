#pragma once

#include <functional>
#include <map>
#include <mutex>

#include "core/image/frame.hpp"
#include "media/decoded_image.hpp"
#include "platform/files.hpp"

// Inputs of many frames: videos, cameras, numbered pictures and stacks.
// Failures throw an Error that names the file and the cause.
namespace cleave {

struct Ratio {
    std::int64_t over = 1, under = 1;

    double value() const { return static_cast<double>(over) / static_cast<double>(under); }
};

/// When frames are shown.
struct FrameTiming {
    Ratio rate{60, 1};  ///< frames a second; their mean where it varies
    /// Only where it varies: each frame's time, in ticks from the first.
    std::vector<std::int64_t> stamps;
    Ratio tick;  ///< in seconds

    /// Frames past the last go on at the mean rate.
    double seconds_at(int frame) const;
    int frame_at(double seconds) const;
};

/// Frames in order. Use it from one thread.
class FrameStream {
public:
    virtual ~FrameStream() = default;

    /// Waits for the next frame; nothing after the last.
    virtual std::optional<Frame> next() = 0;

    /// Ends a wait in `next` soon, in any way. Any thread may call this.
    virtual void cancel() {}

    /// After the last frame: what was wrong with those given, if anything.
    virtual std::string damage() const { return {}; }
};

/// It does not change, so any thread may use it.
class FrameSource {
public:
    virtual ~FrameSource() = default;

    /// They are the same frames wherever a stream begins. It borrows the footage.
    virtual std::unique_ptr<FrameStream> frames_from(int first) const = 0;

    bool is_live() const { return frames == 0; }

    /// Packed like the frames, but with no pixels.
    Frame example() const { return {size, packing}; }

    static constexpr int most_samples = 9;

    /// Hands `take` a few frames from the first to the last, always the same, by which to estimate a range.
    void for_each_sample(const std::function<void(int number, const Frame&)>& take) const;

    /// How long it plays.
    double seconds() const;

    std::vector<std::string> files;  ///< that the frames are read from
    Size size;
    Packing packing;
    int frames = 0;  ///< 0 if it is live
    FrameTiming timing;
    double last_frame_s = 0;  ///< how long it is shown; 0 if the file does not say
    Ratio pixel_aspect;

protected:
    int frames_per_seek_ = 0;  // how many can be read in the time it takes to begin elsewhere

private:
    mutable std::mutex mutex_;
    mutable std::map<int, Frame> samples_;
};

struct Stack;

struct OpenedMedia {
    DecodedImage first;
    std::shared_ptr<const FrameSource> frame_source;  ///< null for a still
    std::shared_ptr<const Stack> stack;               ///< null for a video, and for a still of one plane
};

/// Anything that cleave reads. A name with %04d in it stands for numbered files, unless it is a file's own.
OpenedMedia open_media(const std::string& name, const ReadOptions& options = {});

/// A Video4Linux device by its number or path, or "test" for FFmpeg's synthetic live source.
OpenedMedia open_camera(const std::string& name);

}  // namespace cleave
