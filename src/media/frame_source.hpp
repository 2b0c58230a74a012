#pragma once

#include <functional>
#include <map>
#include <mutex>

#include "core/image/frame.hpp"
#include "media/decoded_image.hpp"
#include "platform/files.hpp"

// Inputs that have many frames: videos, cameras, numbered files and stacks. Failures throw an Error that
// names the file and the cause.
namespace cleave {

/// A fraction, such as a frame rate or a pixel aspect ratio.
struct Ratio {
    std::int64_t over = 1, under = 1;

    double value() const { return static_cast<double>(over) / static_cast<double>(under); }
};

/// The times at which a video's frames are shown.
struct FrameTiming {
    Ratio rate{60, 1};  ///< Frames per second, or the mean if the rate varies.
    /// Each frame's time, in ticks from the first frame. Empty if the rate is constant.
    std::vector<std::int64_t> stamps;
    Ratio tick;  ///< The length of one tick, in seconds.

    /// Returns the time of a frame. Frames past the end continue at the mean rate.
    double seconds_at(int frame) const;
    int frame_at(double seconds) const;
};

/// Delivers frames in order. Use it from one thread.
class FrameStream {
public:
    virtual ~FrameStream() = default;

    /// Waits for the next frame. Returns nothing after the last one.
    virtual std::optional<Frame> next() = 0;

    /// Makes a waiting `next` return or throw soon. Any thread may call this.
    virtual void cancel() {}

    /// Returns a description of any damage in the frames, or an empty string. Call it after the last frame.
    virtual std::string damage() const { return {}; }
};

/// An input that has many frames, and can start a stream at any of them. It does not change once it is open,
/// so any thread may use it.
class FrameSource {
public:
    virtual ~FrameSource() = default;

    /// Starts a stream at frame `first`. A frame is identical wherever the stream started. The stream borrows
    /// this source.
    virtual std::unique_ptr<FrameStream> frames_from(int first) const = 0;

    bool is_live() const { return frames == 0; }

    /// Returns a frame with this source's size and packing, but no pixels.
    Frame example() const { return {size, packing}; }

    static constexpr int most_samples = 9;

    /// Calls `take` with a few evenly spaced frames, for estimating a value range. Every call uses the same
    /// frames.
    void for_each_sample(const std::function<void(int number, const Frame&)>& take) const;

    /// Returns the playing time.
    double seconds() const;

    std::vector<std::string> files;  ///< The files that the frames are read from.
    Size size;
    Packing packing;
    int frames = 0;  ///< The number of frames, or 0 for a live source.
    FrameTiming timing;
    double last_frame_s = 0;  ///< How long the last frame is shown, or 0 if the file does not say.
    Ratio pixel_aspect;

protected:
    int frames_per_seek_ = 0;  // One seek takes as long as reading this many frames.

private:
    mutable std::mutex mutex_;
    mutable std::map<int, Frame> samples_;
};

struct Stack;

/// An opened input: its first image, and access to any further frames and planes.
struct OpenedMedia {
    DecodedImage first;                               ///< A still picture may be left in its `samples`.
    std::shared_ptr<const FrameSource> frame_source;  ///< Null for a still image.
    std::shared_ptr<const Stack> stack;  ///< Null for a video, and for a still image with one plane.
};

/// Opens any input that cleave can read. A name that contains a pattern such as %04d means numbered files,
/// unless a file has exactly that name.
OpenedMedia open_media(const std::string& name, const ReadOptions& options = {});

/// Opens a Video4Linux device by number or path. The name "test" opens FFmpeg's synthetic live source.
OpenedMedia open_camera(const std::string& name);

}  // namespace cleave
