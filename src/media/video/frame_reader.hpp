#pragma once

#include <condition_variable>
#include <deque>
#include <thread>

#include "media/frame_source.hpp"

namespace cleave {

/// Decodes a FrameSource a few frames ahead, on its own thread. For a live source, new frames replace the
/// oldest ones. Use it from one thread. A decoding error is rethrown on that thread after the frames before
/// it have been taken.
class FrameReader {
public:
    /// A decoded frame and its position.
    struct NumberedFrame {
        std::int64_t position;  ///< The frame number, which keeps increasing across loops.
        Frame frame;
    };

    FrameReader(std::shared_ptr<const FrameSource> frame_source, std::int64_t first, bool loops);
    ~FrameReader();

    /// Waits for the next frame. Returns nothing after the last one.
    std::optional<NumberedFrame> take();

    /// Returns the newest decoded frame at or before `position`, and drops the older ones. It never waits.
    std::optional<NumberedFrame> take_up_to(std::int64_t position);

    /// Restarts decoding at `position`. It never waits.
    void seek(std::int64_t position);

    /// Returns a description of any damage in the frames. It is known only after the last frame has been
    /// decoded.
    std::string damage() const;

private:
    void work(const std::stop_token& stop);
    void read_from(std::int64_t position, std::unique_lock<std::mutex>& lock, const std::stop_token& stop);

    std::shared_ptr<const FrameSource> frame_source_;
    bool loops_;
    mutable std::mutex mutex_;
    std::condition_variable_any changed_;
    std::optional<std::int64_t> seek_target_;
    std::unique_ptr<FrameStream> stream_;
    std::deque<NumberedFrame> ready_;
    bool has_ended_ = false;
    std::exception_ptr failure_;
    std::string damage_;
    std::jthread thread_;
};

}  // namespace cleave
