#include "engine/deck.hpp"

#include <algorithm>

namespace cleave {

bool Deck::load(std::span<const Input> inputs) {
    std::erase_if(tracks_, [&](const auto& entry) {
        return entry.first >= inputs.size() ||
               inputs[entry.first].footage.get() != &entry.second.playback.footage();
    });
    const Playback* before = lead();
    for (std::size_t i = 0; i < inputs.size(); ++i)
        if (inputs[i].footage) tracks_.try_emplace(i, inputs[i].footage);
    return lead() != before;
}

void Deck::advance(double seconds, bool paused) {
    for (auto& [input, track] : tracks_) {
        if (paused && track.playback.footage().is_live()) continue;
        if (auto frame = track.playback.frame_at(seconds)) {
            track.frame = std::move(frame);
            track.fed.reset();
        }
    }
}

bool Deck::is_behind() const {
    return std::ranges::any_of(tracks_, [](const auto& entry) {
        return entry.second.playback.is_behind() && !entry.second.playback.footage().is_live();
    });
}

bool Deck::is_ahead_of(const Prepared& prepared) const {
    return std::ranges::any_of(tracks_, [&](const auto& entry) {
        return entry.second.frame && entry.second.fed.lock().get() != &prepared;
    });
}

void Deck::feed(const std::shared_ptr<Prepared>& prepared) {
    for (auto& [input, track] : tracks_) {
        if (!track.frame || std::exchange(track.fed, prepared).lock() == prepared) continue;
        // The run may be for an input that has since been replaced.
        const auto feed = prepared->feeds.find(input);
        if (feed != prepared->feeds.end() && feed->second.footage.get() == &track.playback.footage())
            feed->second.feed->put(*track.frame);
    }
}

}  // namespace cleave
