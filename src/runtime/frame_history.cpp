#include "runtime/frame_history.hpp"

#include <algorithm>
#include <utility>

namespace cleave {

const DeviceImage& FrameHistory::Ring::at(std::size_t frames_back) const {
    const std::size_t oldest = std::max<std::size_t>(count, 1) - 1;
    return pictures[(newest + std::min(frames_back, oldest)) % pictures.size()];
}

FrameHistory::FrameHistory(const Executor& executor, const Plan& plan,
                           const std::vector<DeviceImage>& buffers)
    : executor_(executor), frames_needed_(static_cast<std::uint32_t>(plan.earlier_frames)) {
    for (const PlannedHistory& planned : plan.histories) {
        Track& track = tracks_.emplace_back(Track{planned});
        for (std::size_t i = 0; i < plan.launches.size(); ++i)
            if (std::ranges::count(plan.launches[i].buffers(), planned.frames[0]) > 0)
                track.writers.push_back(i);
        std::vector<DeviceImage> pictures(planned.frames.size());
        std::ranges::transform(planned.frames, pictures.begin(), [&](std::size_t i) { return buffers[i]; });
        track.rings[0] = std::make_shared<Ring>(std::move(pictures));
    }
}

/// Returns the ring that this history has for another history's track, or null if it has none that fits.
std::shared_ptr<FrameHistory::Ring> FrameHistory::ring_like(const Track& track) const {
    for (const Track& own : tracks_)
        if (own.planned.name == track.planned.name &&
            std::ranges::equal(own.rings.at(0)->pictures, track.rings.at(0)->pictures, {},
                               &DeviceImage::layout, &DeviceImage::layout))
            return own.rings.at(0);
    return nullptr;
}

void FrameHistory::continue_from(const FrameHistory& earlier, bool is_exact) {
    for (Track& track : tracks_) {
        const std::shared_ptr<Ring> ring = earlier.ring_like(track);
        if (ring) track.rings[0] = ring;
        is_exact = is_exact && ring;
    }
    if (!is_exact) return;
    const std::scoped_lock lock(mutex_, earlier.mutex_);
    frame_ = earlier.frame_;
    frames_in_a_row_ = earlier.frames_in_a_row_;
}

void FrameHistory::follow(const FrameHistory& leader) {
    for (Track& track : tracks_) {
        const std::shared_ptr<Ring> ring = leader.ring_like(track);
        track.is_followed = ring != nullptr;
        if (ring) track.rings[0] = ring;
    }
}

void FrameHistory::select_channel(std::size_t channel) {
    for (Track& track : tracks_) {
        if (track.rings.contains(channel)) continue;
        std::vector<DeviceImage> pictures = track.rings.at(0)->pictures;
        for (DeviceImage& picture : pictures) picture = executor_.allocate(picture.layout);
        track.rings[channel] = std::make_shared<Ring>(std::move(pictures));
    }
    channel_ = channel;
}

void FrameHistory::begin_frame(std::uint32_t frame) {
    const std::scoped_lock lock(mutex_);
    if (frame_ != frame) frames_in_a_row_ = frame_ && *frame_ + 1 == frame ? frames_in_a_row_ + 1 : 0;
    frame_ = frame;
}

// A ring turns only when its picture is stored, because a frame may be cancelled before that.
bool FrameHistory::begin_launch(std::size_t launch) {
    for (const Track& track : tracks_) {
        if (std::ranges::count(track.writers, launch) == 0) continue;
        if (track.is_followed) return false;
        Ring& ring = *track.rings.at(channel_);
        const std::scoped_lock lock(ring.mutex);
        const std::uint32_t frame = frame_.value_or(0), before = std::exchange(ring.frame, frame);
        if (ring.count == 0 || frame < before) {
            ring.count = 1;
        } else if (frame > before) {
            ring.newest = (ring.newest + ring.pictures.size() - 1) % ring.pictures.size();
            ring.count = std::min(ring.count + 1, ring.pictures.size());
        }
    }
    return true;
}

const DeviceImage* FrameHistory::find(std::size_t buffer) const {
    for (const Track& track : tracks_) {
        const auto found = std::ranges::find(track.planned.frames, buffer);
        if (found == track.planned.frames.end()) continue;
        const Ring& ring = *track.rings.at(channel_);
        const std::scoped_lock lock(ring.mutex);
        return &ring.at(found - track.planned.frames.begin());
    }
    return nullptr;
}

bool FrameHistory::is_complete() const {
    const std::scoped_lock lock(mutex_);
    return frames_in_a_row_ >= std::min(frame_.value_or(0), frames_needed_);
}

std::vector<FrameHistory::Kept> FrameHistory::kept() const {
    std::vector<Kept> all;
    for (const Track& track : tracks_) {
        const Ring& ring = *track.rings.at(0);
        const std::scoped_lock lock(ring.mutex);
        Kept& kept = all.emplace_back(Kept{track.planned.name, ring.frame});
        for (std::size_t back = 0; back < ring.count; ++back) kept.pictures.push_back(ring.at(back));
    }
    return all;
}

std::span<const DeviceImage> FrameHistory::restore(const std::string& name, std::uint32_t frame,
                                                   std::size_t count) {
    const auto track = std::ranges::find(tracks_, name, [](const Track& each) { return each.planned.name; });
    Ring& ring = *track->rings.at(0);
    const std::scoped_lock lock(ring.mutex);
    ring.newest = 0;
    ring.count = std::min(count, ring.pictures.size());
    ring.frame = frame;
    return std::span(ring.pictures).first(ring.count);
}

}  // namespace cleave
