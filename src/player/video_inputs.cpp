#include "player/video_inputs.hpp"

#include <algorithm>
#include <utility>

namespace cleave {

bool VideoInputs::load(std::span<const Input> inputs) {
    std::erase_if(tracks_, [&](const auto& entry) {
        return entry.first >= inputs.size() ||
               inputs[entry.first].frame_source.get() != &entry.second.playback.frame_source();
    });
    const Playback* before = lead();
    for (std::size_t i = 0; i < inputs.size(); ++i)
        if (inputs[i].frame_source) tracks_.try_emplace(i, inputs[i].frame_source);
    return lead() != before;
}

void VideoInputs::advance(double seconds, bool paused) {
    for (auto& [input, track] : tracks_) {
        if (paused && track.playback.frame_source().is_live()) continue;
        if (auto frame = track.playback.frame_at(seconds)) {
            track.frame = std::move(frame);
            track.fed.reset();
        }
    }
}

bool VideoInputs::is_behind() const {
    return std::ranges::any_of(tracks_, [](const auto& entry) {
        return entry.second.playback.is_behind() && !entry.second.playback.frame_source().is_live();
    });
}

bool VideoInputs::is_ahead_of(const PreparedRun& prepared) const {
    return std::ranges::any_of(tracks_, [&](const auto& entry) {
        return entry.second.frame && entry.second.fed.lock().get() != &prepared;
    });
}

void VideoInputs::feed(const std::shared_ptr<PreparedRun>& prepared) {
    for (auto& [input, track] : tracks_) {
        if (!track.frame || std::exchange(track.fed, prepared).lock() == prepared) continue;
        // The run may be for an input that has since been replaced.
        const auto feed = prepared->feeds.find(input);
        if (feed != prepared->feeds.end() &&
            feed->second.frame_source.get() == &track.playback.frame_source())
            feed->second.feed->put(*track.frame);
    }
}

}  // namespace cleave
