#include "core/timing/statistics.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <utility>
#include <vector>

namespace cleave {

void RecentSamples::add(double value) {
    if (values_.size() == capacity_) values_.pop_front();
    values_.push_back(value);
}

std::optional<SampleSummary> RecentSamples::summary() const {
    if (values_.empty()) return std::nullopt;
    std::vector<double> values(values_.begin(), values_.end());
    const auto ranked = [&](std::size_t rank) {
        const auto position = values.begin() + static_cast<std::ptrdiff_t>(rank);
        std::ranges::nth_element(values, position);
        return *position;
    };
    const std::size_t count = values.size();
    return SampleSummary{(ranked((count - 1) / 2) + ranked(count / 2)) / 2,
                         ranked((99 * count + 99) / 100 - 1)};
}

double quantile(std::vector<double> values, double share) {
    std::ranges::sort(values);
    const double position = share * static_cast<double>(values.size() - 1);
    return std::lerp(values[static_cast<std::size_t>(position)],
                     values[static_cast<std::size_t>(std::ceil(position))], position - std::floor(position));
}

// This is a sign test, which pure chance passes about once in 200 times. A consistent gap still counts as a
// tie if it is too small to matter.
bool is_tie(std::span<const double> faster, std::span<const double> slower) {
    constexpr double min_ratio = 1.03, deviations = 2.6;
    std::vector<double> ratios(faster.size());
    std::ranges::transform(slower, faster, ratios.begin(), std::divides{});
    const auto rounds = static_cast<double>(ratios.size()),
               losses =
                   static_cast<double>(std::ranges::count_if(ratios, [](double ratio) { return ratio > 1; }));
    return losses < (rounds + deviations * std::sqrt(rounds)) / 2 || quantile(ratios, 0.5) < min_ratio;
}

std::string format_figure(double value) {
    return value < 999.5 ? fmt::format("{:.3g}", value) : fmt::format("{:.0f}", value);
}

std::string format_bytes(double bytes) {
    for (const char* unit : {"B", "kB", "MB", "GB"}) {
        if (bytes < 999.5) return fmt::format("{:.3g} {}", bytes, unit);
        bytes /= 1000;
    }
    return fmt::format("{} TB", format_figure(bytes));
}

std::string format_binary_bytes(std::uint64_t bytes) {
    const int shift = bytes >= 1U << 30 ? 30 : bytes >= 1U << 20 ? 20 : 10;
    return fmt::format("{:.4g} {}iB", static_cast<double>(bytes) / static_cast<double>(1U << shift),
                       "KMG"[shift / 10 - 1]);
}

std::string format_duration(double ms) {
    const auto [value, unit] = ms < 0.9995  ? std::pair{ms * 1000, "µs"}
                               : ms < 999.5 ? std::pair{ms, "ms"}
                                            : std::pair{ms / 1000, "s"};
    const int decimals = value < 9.995 ? 2 : value < 99.95 ? 1 : 0;
    return fmt::format("{:.{}f} {}", value, decimals, unit);
}

}  // namespace cleave
