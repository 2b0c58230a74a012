#pragma once

#include <condition_variable>
#include <deque>
#include <thread>

#include "media/frame_source.hpp"

namespace cleave {

/// Decodes footage a few frames ahead, on a thread of its own. A live source's oldest frames give way to new
/// ones. Use it from one thread; what decoding throws is thrown there, once the frames before it are taken.
class FrameReader {
public:
    struct Placed {
        std::int64_t position;  ///< the frame's number, counted on through any loops
        Frame frame;
    };

    FrameReader(std::shared_ptr<const FrameSource> frame_source, std::int64_t first, bool loops);
    ~FrameReader();

    /// Waits for the next frame; nothing after the last.
    std::optional<Placed> take();

    /// The latest that is ready and not past `position`, dropping those before it. It never waits.
    std::optional<Placed> take_up_to(std::int64_t position);

    /// Goes on from there. It never waits.
    void seek(std::int64_t position);

    /// What was wrong with the frames, as far as is known when the last has been decoded.
    std::string damage() const;

private:
    void work(const std::stop_token& stop);
    void read_from(std::int64_t position, std::unique_lock<std::mutex>& lock, const std::stop_token& stop);

    std::shared_ptr<const FrameSource> frame_source_;
    bool loops_;
    mutable std::mutex mutex_;
    std::condition_variable_any changed_;
    std::optional<std::int64_t> sought_;
    std::unique_ptr<FrameStream> stream_;
    std::deque<Placed> ready_;
    bool has_ended_ = false;
    std::exception_ptr failure_;
    std::string damage_;
    std::jthread thread_;
};

}  // namespace cleave
