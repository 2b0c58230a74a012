#include "profiler/measurements.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <cmath>

namespace cleave {

const char* name_of(RaceOutcome verdict) {
    return std::array{"fastest", "tie", "slower", "wrong"}.at(static_cast<std::size_t>(verdict));
}

double RaceResults::best_ms() const {
    double ms = HUGE_VAL;
    for (const Entry& entry : entries)
        if (entry.difference.agrees()) ms = std::min(ms, entry.median);
    return ms;
}

std::string RaceResults::rank_text(const Entry& entry) const {
    const double ratio = entry.median / best_ms();
    return entry.verdict != RaceOutcome::Slower ? name_of(entry.verdict)
                                                : fmt::format("{:.{}f}×", ratio,
                                                              ratio < 2    ? 2
                                                              : ratio < 20 ? 1
                                                                           : 0);
}

std::string RaceResults::outcome() const {
    if (entries.size() == 1) return "There is only one variant, so nothing to race it against.";
    Strings leaders;
    for (const Entry& entry : entries)
        if (entry.verdict == RaceOutcome::Fastest || entry.verdict == RaceOutcome::Tie)
            leaders.push_back(entry.variant);
    if (leaders.size() == 1) return fmt::format("The fastest here is {}.", leaders[0]);
    return fmt::format("A tie between {} and {}: the gap is within the noise.",
                       fmt::join(leaders.begin(), leaders.end() - 1, ", "), leaders.back());
}

}  // namespace cleave
