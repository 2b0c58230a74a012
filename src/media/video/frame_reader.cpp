#include "media/video/frame_reader.hpp"

#include <algorithm>

namespace cleave {
namespace {

/// Returns how many frames to buffer. Unless frames are large, it is enough to cover ffmpeg's restart when
/// the video loops.
std::size_t frames_ahead(const FrameSource& frame_source) {
    constexpr std::size_t buffer_bytes = 1 << 26;
    return frame_source.is_live()
               ? 2
               : std::clamp<std::size_t>(buffer_bytes / frame_source.packing.bytes(frame_source.size), 1, 12);
}

/// Releases a lock until the end of the scope.
class ScopedUnlock {
public:
    explicit ScopedUnlock(std::unique_lock<std::mutex>& lock) : lock_(lock) { lock_.unlock(); }
    ~ScopedUnlock() { lock_.lock(); }
    ScopedUnlock(const ScopedUnlock&) = delete;
    ScopedUnlock& operator=(const ScopedUnlock&) = delete;

private:
    std::unique_lock<std::mutex>& lock_;
};

template <typename Work>
auto run_unlocked(std::unique_lock<std::mutex>& lock, const Work& work) {
    const ScopedUnlock meanwhile(lock);
    return work();
}

}  // namespace

FrameReader::FrameReader(std::shared_ptr<const FrameSource> frame_source, std::int64_t first, bool loops)
    : frame_source_(std::move(frame_source)),
      loops_(loops),
      seek_target_(first),
      thread_([this](const std::stop_token& stop) { work(stop); }) {}

FrameReader::~FrameReader() {
    thread_.request_stop();
    const std::scoped_lock lock(mutex_);
    if (stream_) stream_->cancel();
}

std::optional<FrameReader::NumberedFrame> FrameReader::take() {
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [&] { return !ready_.empty() || has_ended_; });
    if (ready_.empty() && failure_) std::rethrow_exception(std::exchange(failure_, nullptr));
    if (ready_.empty()) return std::nullopt;
    NumberedFrame numbered = std::move(ready_.front());
    ready_.pop_front();
    changed_.notify_all();
    return numbered;
}

std::optional<FrameReader::NumberedFrame> FrameReader::take_up_to(std::int64_t position) {
    const std::scoped_lock lock(mutex_);
    if (ready_.empty() && failure_) std::rethrow_exception(std::exchange(failure_, nullptr));
    std::optional<NumberedFrame> latest;
    for (; !ready_.empty() && ready_.front().position <= position; ready_.pop_front())
        latest = std::move(ready_.front());
    changed_.notify_all();
    return latest;
}

void FrameReader::seek(std::int64_t position) {
    const std::scoped_lock lock(mutex_);
    seek_target_ = position;
    ready_.clear();
    has_ended_ = false;
    failure_ = nullptr;
    if (stream_) stream_->cancel();
    changed_.notify_all();
}

std::string FrameReader::damage() const {
    const std::scoped_lock lock(mutex_);
    return damage_;
}

void FrameReader::work(const std::stop_token& stop) {
    std::unique_lock lock(mutex_);
    while (changed_.wait(lock, stop, [&] { return seek_target_.has_value(); }) && !stop.stop_requested()) {
        try {
            read_from(std::exchange(seek_target_, std::nullopt).value_or(0), lock, stop);
        } catch (const std::exception&) {
            // During a seek, the error only means that the stream was cancelled.
            if (!seek_target_) failure_ = std::current_exception();
        }
        has_ended_ = !seek_target_;
        changed_.notify_all();
        auto finished = std::move(stream_);
        run_unlocked(lock, [&] { finished.reset(); });  // This waits for ffmpeg to exit.
    }
}

void FrameReader::read_from(std::int64_t position, std::unique_lock<std::mutex>& lock,
                            const std::stop_token& stop) {
    const FrameSource& frame_source = *frame_source_;
    const bool loops = loops_ && !frame_source.is_live();
    const std::int64_t next_loop =
        loops ? (position / frame_source.frames + 1) * frame_source.frames : INT64_MAX;
    stream_ = run_unlocked(lock, [&] {
        return frame_source.frames_from(static_cast<int>(loops ? position % frame_source.frames : position));
    });
    const auto is_wanted = [&] { return !seek_target_ && !stop.stop_requested(); };
    const std::size_t capacity = frames_ahead(frame_source);
    const std::int64_t first = position;
    for (; is_wanted() && position < next_loop; ++position) {
        const auto frame = run_unlocked(lock, [&] { return stream_->next(); });
        if (!frame) {
            if (is_wanted()) damage_ = stream_->damage();
            break;
        }
        if (frame_source.is_live() && ready_.size() == capacity) ready_.pop_front();
        changed_.wait(lock, stop, [&] { return ready_.size() < capacity || seek_target_; });
        if (is_wanted()) ready_.push_back({position, *frame});
        changed_.notify_all();
    }
    const bool gave_no_frames = position == first && loops && first % frame_source.frames == 0;
    if (loops && is_wanted() && !gave_no_frames) seek_target_ = next_loop;
}

}  // namespace cleave
