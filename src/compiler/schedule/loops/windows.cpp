#include "compiler/schedule/loops/windows.hpp"

#include <algorithm>
#include <cmath>

#include "compiler/lanes/several_rows.hpp"
#include "compiler/lanes/values.hpp"
#include "core/rounding.hpp"

namespace cleave {
namespace {

constexpr int vector_width = lanes::lane_count, lowest_band = 16, tallest_band = 272;

/// A strip is narrower than this only if its windows would not fit otherwise.
constexpr int narrow_strip = 4 * vector_width;

/// Windows of this size leave room for the inputs in any processor's second-level cache.
constexpr std::size_t most_cached_bytes = 192 << 10;

/// The part of one axis that a loop covers in one work-item.
struct Span {
    int first = 0, end = 0;  ///< what it computes
    Range wanted;            ///< what later loops read, which may go beyond the picture
};

using Axis = Reach InputFootprint::*;

double spread_of(const Reach& reach) {
    return reach.offsets.high - reach.offsets.low;
}

/// Returns how many rows a window must hold: from the oldest that a reader needs in one step to the newest.
int rows_held(std::span<const KernelLoop> loops, std::size_t index) {
    const Reach own = loops[index].computed().down;
    double oldest = loops[index].needed.down.offsets.high;
    // A reader's last rows may begin with some that it has computed already.
    for (const KernelLoop& reader : loops.subspan(index + 1))
        if (const Reach read = reader.reads_of(loops[index].kept).down; !read.is_empty())
            oldest = std::min(oldest, read.scale * (reader.needed.down.offsets.high - (reader.rows - 1)) +
                                          read.offsets.low);
    return static_cast<int>(std::min<double>(max_side, std::ceil(own.scale + own.offsets.high - oldest)));
}

/// A vector may run past the last column. An odd number of vectors spreads the rows over the cache.
double pitch_for(double columns) {
    return (2 * std::ceil(std::ceil(columns / vector_width) / 2) + 1) * vector_width;
}

/// Returns a bound on the bytes of all the windows, in strips of that width or a little more.
double bytes_at(std::span<const KernelLoop> loops, int strip) {
    const auto is_scaled = [](const KernelLoop& loop) { return loop.needed.is_scaled(); };
    const bool has_scales = std::ranges::any_of(loops, is_scaled);
    double words = 0;
    for (std::size_t i = 0; i + 1 < loops.size(); ++i) {
        const auto [across, down] = loops[i].needed;
        const auto later = static_cast<double>(loops.size() - i);
        double columns = across.scale * (strip + vector_width - 1) + spread_of(across);
        if (spread_of(across) > 0) columns += vector_width;
        if (has_scales)
            columns +=
                3 * vector_width * std::max(1.0, across.scale) + 2 * lanes::first_lane_multiple * later;
        const double row_offsets =
            std::max(1.0, down.scale) * (tallest_band + 2 * lanes::max_rows_at_once * later) +
            spread_of(down) + vector_width;
        words += pitch_for(columns) * rows_held(loops, i) * loops[i].channels + row_offsets;
    }
    return words * sizeof(float);
}

/// Widens a span of columns to hold a whole vector. A loop that enlarges is fastest from an aligned column.
void fit_vectors(Span& span, const KernelLoop& loop) {
    const auto is_enlarged = [](const auto& read) { return read.second.across.scale < 1; };
    if (std::ranges::any_of(loop.reads, is_enlarged)) {
        span.first -= span.first % lanes::first_lane_multiple;
        span.end = round_up_to_multiple(span.end, lanes::first_lane_multiple);
    }
    span.end = std::min(loop.size.width, std::max(span.end, span.first + vector_width));
    span.first = std::max(0, std::min(span.first, span.end - vector_width));
}

/// Returns each loop's span, for the work-item whose last loop covers `first` to `end`.
std::vector<Span> spans_for(std::span<const KernelLoop> loops, Axis axis, int first, int end) {
    const bool is_across = axis == &InputFootprint::across;
    std::vector<Span> spans(loops.size(), {first, end, Range::none()});
    for (std::size_t i = loops.size() - 1; i-- > 0;) {
        Span& span = spans[i];
        for (std::size_t reader = i + 1; reader < loops.size(); ++reader) {
            const auto [from, to, wanted] = spans[reader];
            const Reach places{
                {1.0 * (is_across ? from : std::min(from, to - loops[reader].rows)), to - 1.0}};
            span.wanted.include(places.then(loops[reader].reads_of(loops[i].kept).*axis).offsets);
        }
        span.wanted = {std::ceil(span.wanted.low), std::floor(span.wanted.high)};
        const double last = (is_across ? loops[i].size.width : loops[i].size.height) - 1;
        span.first = static_cast<int>(std::clamp(span.wanted.low, 0.0, last));
        span.end = static_cast<int>(std::clamp<double>(span.wanted.high, span.first, last)) + 1;
        if (is_across)
            fit_vectors(span, loops[i]);
        else
            span.end = std::max(span.end, loops[i].rows);
    }
    return spans;
}

/// Tall bands repeat fewer rows, but a launch can be interrupted only between bands, and all the cores must
/// have equal shares.
int band_rows(std::span<const KernelLoop> loops, int strips, const PlanOptions& options) {
    constexpr double rows_per_repeated_row = 24, rows_per_copied_row = 6;
    const double tallest = options.in_tiles ? 64 : tallest_band;
    double wanted = lowest_band;
    for (const KernelLoop& loop : loops)
        wanted = std::max(wanted, spread_of(loop.needed.down) / loop.needed.down.scale *
                                      (loop.is_computed ? rows_per_repeated_row : rows_per_copied_row));
    // Beside a last loop that reads a wide area, the repeated rows count for little, and a band takes long.
    constexpr double usual_reads = 64;
    for (const KernelLoop& loop : loops)
        wanted =
            std::max<double>(lowest_band, wanted * usual_reads /
                                              std::max(usual_reads, loops.back().reads_of(loop.kept).area()));
    const int height = loops.back().size.height, cores = options.compute_units;
    int bands = ceil_div(height, static_cast<int>(std::min(wanted, tallest)));
    while (bands * strips % cores != 0 && bands * strips < 8 * cores) ++bands;
    return std::max(lowest_band, ceil_div(height, bands));
}

void append(argument::Data& table, std::initializer_list<int> numbers) {
    for (const int number : numbers) table.words.push_back(static_cast<std::uint32_t>(number));
}

/// Fills the table of columns, and returns how many columns each window needs.
std::vector<int> add_strips(Windows& windows, std::span<const KernelLoop> loops, int strips) {
    const int width = loops.back().size.width;
    const auto boundary = [&](int strip) {
        return strip == strips
                   ? width
                   : static_cast<int>(std::int64_t{width / vector_width} * strip / strips) * vector_width;
    };
    std::vector<int> widths(loops.size());
    for (int strip = 0; strip < strips; ++strip) {
        const auto spans = spans_for(loops, &InputFootprint::across, boundary(strip), boundary(strip + 1));
        for (std::size_t i = 0; i < loops.size(); ++i) {
            const auto [first, end, wanted] = spans[i];
            const auto before = static_cast<int>(std::max(0.0, first - wanted.low));
            const int held_first = first - round_up_to_multiple(before, vector_width);
            const auto held_end = static_cast<int>(std::max<double>(end, wanted.high + 1));
            append(windows.columns, {first, end, held_first, held_end});
            widths[i] = std::max(widths[i], held_end - held_first);
            windows.repeats[i] += static_cast<double>(end - first) / loops[i].size.width;
        }
    }
    return widths;
}

/// Fills the table of rows, and returns how many rows of each window are read or computed in one band.
std::vector<int> add_bands(Windows& windows, std::span<const KernelLoop> loops) {
    const int height = loops.back().size.height;
    std::vector<double> computed_rows(loops.size());
    std::vector<int> heights(loops.size());
    for (int top = 0; top < height; top += windows.tile.height) {
        const auto spans =
            spans_for(loops, &InputFootprint::down, top, std::min(top + windows.tile.height, height));
        double first_step = top;
        for (std::size_t i = 0; i < loops.size(); ++i) {
            const auto [first, end, wanted] = spans[i];
            const Reach& needed = loops[i].needed.down;
            first_step = std::min(first_step, std::floor((first - needed.offsets.high) / needed.scale));
            computed_rows[i] += end - first;
            const auto first_read =
                static_cast<int>(i + 1 < loops.size() ? std::min<double>(first, wanted.low) : first_step);
            const auto end_read = static_cast<int>(std::max<double>(end, wanted.high + 1));
            append(windows.rows, {first, end, first_read, end_read});
            heights[i] = std::max(heights[i], end_read - first_read);
        }
    }
    for (std::size_t i = 0; i < loops.size(); ++i)
        windows.repeats[i] *= computed_rows[i] / loops[i].size.height;
    return heights;
}

}  // namespace

bool windows_fit(std::span<const KernelLoop> loops, const PlanOptions& options) {
    // The kernel's fixed-point numbers must hold the lead of each loop.
    const auto leads_too_far = [](const KernelLoop& loop) { return loop.needed.down.offsets.high > 4096; };
    return std::ranges::none_of(loops, leads_too_far) &&
           bytes_at(loops, vector_width) <= static_cast<double>(options.local_memory);
}

// Narrow strips keep the windows in the cache, but repeat more columns and make reading ahead harder.
Size largest_tile(std::span<const KernelLoop> loops, const PlanOptions& options) {
    const auto local_bytes = static_cast<double>(options.local_memory);
    const double cached_bytes = std::min<double>(local_bytes / 2, most_cached_bytes);
    int vectors = 1024;
    while (vectors > 1 && bytes_at(loops, vectors * vector_width) >
                              (vectors * vector_width > narrow_strip ? cached_bytes : local_bytes))
        vectors = vectors * 7 / 8;
    return {vectors * vector_width, tallest_band};
}

Windows lay_out_windows(std::span<const KernelLoop> loops, const PlanOptions& options) {
    const Size size = loops.back().size;
    const int strips =
        std::max(1, ceil_div(size.width - size.width % vector_width, largest_tile(loops, options).width));
    Windows windows{.tile = {ceil_div(size.width, strips), band_rows(loops, strips, options)},
                    .repeats = std::vector<double>(loops.size())};
    windows.items = extent_of(Size{strips, ceil_div(size.height, windows.tile.height)});
    const std::vector<int> widths = add_strips(windows, loops, strips), heights = add_bands(windows, loops);
    int offset = 0;
    for (std::size_t i = 0; i + 1 < loops.size(); ++i) {
        const auto pitch = static_cast<int>(pitch_for(widths[i]));
        const int rows = std::min(rows_held(loops, i), loops[i].size.height),
                  pixels = pitch * loops[i].channels * rows;
        const int words = pixels + round_up_to_multiple(heights[i], vector_width);
        const Reach& needed = loops[i].needed.down;
        append(windows.shapes, {offset, offset + pixels, pitch, rows,
                                static_cast<int>(needed.scale * KernelLoop::fixed_point_one),
                                static_cast<int>(needed.offsets.high * KernelLoop::fixed_point_one)});
        windows.bytes.push_back(words * sizeof(float));
        offset += words;
    }
    return windows;
}

}  // namespace cleave
