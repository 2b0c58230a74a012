#include "media/video/probe_output.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <charconv>
#include <cmath>

namespace cleave {
namespace {

/// Returns the number at the start of the text, if there is one.
template <typename Number>
std::optional<Number> leading(std::string_view text) {
    Number number{};
    if (std::from_chars(text.data(), text.data() + text.size(), number).ec != std::errc{})
        return std::nullopt;
    return number;
}

}  // namespace

ProbeOutput::ProbeOutput(std::string_view lines) {
    for (const std::string_view line : split(lines, "\n"))
        if (const auto equals = line.find('='); equals != std::string_view::npos)
            values_.emplace(line.substr(0, equals), line.substr(equals + 1));
}

std::string ProbeOutput::text(const std::string& key) const {
    const auto found = values_.find(key);
    return found != values_.end() ? found->second : "";
}

double ProbeOutput::number(const std::string& key) const {
    return leading<double>(text(key)).value_or(0);
}

std::optional<Ratio> ProbeOutput::ratio(const std::string& key) const {
    const std::string both = text(key);
    const Ratio ratio{leading<int>(both).value_or(0),
                      leading<int>(both.substr(both.find_first_of("/:") + 1)).value_or(0)};
    if (ratio.over <= 0 || ratio.under <= 0) return std::nullopt;
    return ratio;
}

std::vector<ProbeOutput> sections(std::string_view lines, std::string_view name) {
    const std::string opening = fmt::format("[{}]", name), closing = fmt::format("[/{}]", name);
    std::vector<ProbeOutput> found;
    for (std::size_t at = lines.find(opening); at != std::string_view::npos;) {
        const std::size_t end = lines.find(closing, at);
        found.emplace_back(lines.substr(at, end - at));
        at = lines.find(opening, end);
    }
    return found;
}

VideoIndex::VideoIndex(std::string_view lines) {
    constexpr std::int64_t latest = std::int64_t{1} << 61;
    bool is_timed = true;
    std::int64_t last_stamp = -latest;
    for (const std::string_view line : split(lines, "\n")) {
        const auto fields = split(line, ",");
        if (fields.size() < 3) continue;
        const auto stamp = leading<std::int64_t>(fields[0]);
        is_timed = is_timed && stamp && *stamp > -latest && *stamp < latest;
        if (fields[2].starts_with('K')) keyframes.push_back(stamp.value_or(0));
        // Packets before the first keyframe cannot be decoded, and the D flag marks packets that an edit has
        // discarded.
        if (keyframes.empty() || (stamp && *stamp < keyframes[0]) ||
            fields[2].find('D') != std::string_view::npos)
            continue;
        stamps.push_back(stamp.value_or(0));
        last_stamp = std::max(last_stamp, stamps.back());
        if (stamps.back() == last_stamp) last_duration = leading<std::int64_t>(fields[1]).value_or(0);
    }
    frames = static_cast<int>(stamps.size());
    std::ranges::sort(stamps);
    std::ranges::sort(keyframes);
    if (!is_timed || std::ranges::adjacent_find(stamps) != stamps.end()) stamps = keyframes = {};
}

FrameTiming VideoIndex::timing(Ratio tick, std::optional<Ratio> stated) const {
    if (stamps.size() < 2) return {stated.value_or(Ratio{25, 1})};
    const auto seconds_at = [&](int frame) {
        return static_cast<double>(stamps[frame] - stamps[0]) * tick.value();
    };
    // Containers round timestamps (Matroska to a millisecond), so a quarter of a frame of error is allowed.
    const auto keeps_to = [&](Ratio rate) {
        for (int frame = 0; frame < frames; ++frame)
            if (std::abs(seconds_at(frame) * rate.value() - frame) > 0.25) return false;
        return true;
    };
    if (stated && keeps_to(*stated)) return {*stated};
    const Ratio mean{std::llround(std::clamp(1000 * (frames - 1) / seconds_at(frames - 1), 1.0, 1e9)), 1000};
    if (keeps_to(mean)) return {mean};
    FrameTiming varying{mean, stamps, tick};
    for (std::int64_t& stamp : varying.stamps) stamp -= stamps[0];
    return varying;
}

}  // namespace cleave
