#include "core/measurements.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

namespace cleave {

const char* name_of(Verdict verdict) {
    return std::array{"fastest", "tie", "slower", "wrong"}.at(static_cast<std::size_t>(verdict));
}

double Standings::best_ms() const {
    double ms = HUGE_VAL;
    for (const Runner& runner : runners)
        if (runner.difference.agrees()) ms = std::min(ms, runner.median);
    return ms;
}

std::string Standings::placing(const Runner& runner) const {
    const double ratio = runner.median / best_ms();
    return runner.verdict != Verdict::Slower ? name_of(runner.verdict)
                                             : fmt::format("{:.{}f}×", ratio,
                                                           ratio < 2    ? 2
                                                           : ratio < 20 ? 1
                                                                        : 0);
}

std::string Standings::outcome() const {
    if (runners.size() == 1) return "There is only one variant, so nothing to race it against.";
    Names leaders;
    for (const Runner& runner : runners)
        if (runner.verdict == Verdict::Fastest || runner.verdict == Verdict::Tie)
            leaders.push_back(runner.variant);
    if (leaders.size() == 1) return fmt::format("The fastest here is {}.", leaders[0]);
    return fmt::format("A tie between {} and {}: the gap is within the noise.",
                       fmt::join(leaders.begin(), leaders.end() - 1, ", "), leaders.back());
}

std::string in_words(const Difference& d) {
    if (d.share == 0) return "identical";
    if (d.agrees()) return fmt::format("agrees within {:.2g}/255", std::max(0.01, d.share * 255));
    return fmt::format("DIFFERS at ({}, {}), channel {}: {:.4g}, not {:.4g}", d.x, d.y, d.channel, d.actual,
                       d.expected);
}

}  // namespace cleave
