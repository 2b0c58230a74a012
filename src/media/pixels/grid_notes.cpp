#include "media/pixels/grid_notes.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "core/range.hpp"
#include "media/pixels/central_range.hpp"

namespace cleave {
namespace {

/// Returns the middle 98% of the finite values, estimated from a sample.
std::optional<Range> bulk_of(const std::vector<float>& values) {
    constexpr std::size_t most = 100'000;
    std::vector<float> sample;
    const std::size_t stride = values.size() / most | 1;
    for (std::size_t i = 0; i < values.size(); i += stride)
        if (std::isfinite(values[i])) sample.push_back(values[i]);
    std::ranges::sort(sample);
    return central_range(sample);
}

}  // namespace

void note_grid_problems(DecodedImage& decoded) {
    const std::vector<float>& values = decoded.image.values;
    const Range whole = finite_range(values);
    const std::size_t missing = std::ranges::count_if(values, [](float value) { return std::isnan(value); });
    if (missing == values.size()) return decoded.warn("every value is missing, so there is nothing to draw");
    if (missing > 0) decoded.note(fmt::format("{} of {} values are missing", missing, values.size()));
    // The channels of data may have unrelated ranges, so one says nothing about outliers in another.
    if (decoded.image.is_data) return;
    const StoredNumbers& numbers = decoded.description.numbers;
    const auto in_file = [&](double value) {
        return fmt::format("{:.{}g}", numbers.stored(value), numbers.offset != 0 ? 16 : 6);
    };
    if (whole.low == whole.high && values.size() > 1)
        return decoded.note("every value is " + in_file(whole.low));

    // Beyond this ratio, most values fall on only two or three entries of a colour table.
    constexpr double outlier_ratio = 100;
    const auto bulk = bulk_of(values);
    if (!bulk || whole.high - whole.low < outlier_ratio * (bulk->high - bulk->low)) return;
    if (bulk->low == bulk->high && !numbers.outliers_hide_variation) return;
    const bool is_low = bulk->low - whole.low > whole.high - bulk->high;
    // --missing needs the exact number that is in the file.
    const std::string outlier = numbers.is_shifted() || numbers.outliers_hide_variation
                                    ? fmt::to_string(is_low ? numbers.seen.low : numbers.seen.high)
                                    : fmt::to_string(static_cast<float>(is_low ? whole.low : whole.high));
    if (numbers.outliers_hide_variation)
        return decoded.warn(fmt::format(
            "{0} lies so far from most values that they cannot be told apart; use --missing={0} if it stands "
            "for no data",
            outlier));
    decoded.warn(
        fmt::format("{0} lies far from most values, and will set an automatic range; set min={1} and "
                    "max={2}, or use --missing={0} if it stands for no data",
                    outlier, in_file(bulk->low), in_file(bulk->high)));
}

}  // namespace cleave
