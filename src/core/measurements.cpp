#include "core/measurements.hpp"

#include <fmt/ranges.h>

#include <algorithm>

namespace cleave {

double Standings::best_ms() const {
    return std::ranges::min_element(runners, {}, &Runner::median)->median;
}

std::string Standings::placing(const Runner& runner) const {
    const double ratio = runner.median / best_ms();
    return runner.verdict != "slower" ? runner.verdict
                                      : fmt::format("{:.{}f}×", ratio,
                                                    ratio < 2    ? 2
                                                    : ratio < 20 ? 1
                                                                 : 0);
}

std::string Standings::outcome() const {
    if (runners.size() == 1) return "There is only one variant, so nothing to race it against.";
    Names leaders;
    for (const Runner& runner : runners)
        if (runner.verdict != "slower") leaders.push_back(runner.variant);
    if (leaders.size() == 1) return fmt::format("The fastest here is {}.", leaders[0]);
    return fmt::format("A tie between {}: the gap is within the noise.", fmt::join(leaders, " and "));
}

std::string in_words(const Difference& d) {
    if (d.share == 0) return "identical";
    if (d.agrees()) return fmt::format("agrees within {:.2g}/255", d.share * 255);
    return fmt::format("DIFFERS at ({}, {}), channel {}: {}, not {}", d.x, d.y, d.channel, d.actual,
                       d.expected);
}

}  // namespace cleave
