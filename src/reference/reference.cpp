// Implements the reference `field` pipeline, and compares a kernel's result with it.

#include "reference/reference.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <random>

namespace cleave::reference {
namespace {

double keys_weight(double d, double a) {
    return d < 1 ? (a + 2) * d * d * d - (a + 3) * d * d + 1
                 : a * d * d * d - 5 * a * d * d + 8 * a * d - 4 * a;
}

/// A Tap is a source sample that contributes to an output.
struct Tap {
    int index;
    /// This is the distance from the output's centre, in units that put samples 2 * outputs apart.
    int offset;
    double weight;
};

std::vector<Tap> taps(int output, int samples, int outputs, double a) {
    const double ratio = static_cast<double>(samples) / outputs, scale = std::max(ratio, 1.0);
    const double centre = (output + 0.5) * ratio - 0.5;
    std::vector<Tap> all;
    double total = 0;
    for (auto i = static_cast<int>(std::floor(centre - 2 * scale)); i <= centre + 2 * scale; ++i) {
        const double d = std::abs(i - centre) / scale;
        // A sample with no weight is skipped, so that a NaN there has no effect.
        if (d > 2 - 1e-9 || std::abs(d - 1) < 1e-9) continue;
        const auto offset = (2 * std::int64_t{i} + 1) * outputs - (2 * std::int64_t{output} + 1) * samples;
        all.push_back({i, static_cast<int>(offset), keys_weight(d, a)});
        total += all.back().weight;
    }
    for (Tap& tap : all) tap.weight /= total;
    return all;
}

/// A Blend is a weighted sum of pixels, in which colour is also weighted by alpha.
class Blend {
public:
    explicit Blend(const Picture& in) : in_(in) {}

    void add(int x, int y, double weight) {
        const double alpha = in_.channels == 4 ? in_.at(x, y, 3) : 1;
        for (int c = 0; c < in_.channels; ++c) sums_.at(c) += weight * in_.at(x, y, c) * (c < 3 ? alpha : 1);
        is_opaque_ = is_opaque_ && alpha == 1;
    }

    /// Returns whether every pixel added so far was opaque and not missing.
    bool is_opaque_and_present() const { return is_opaque_ && !std::isnan(sums_[0] + sums_[1] + sums_[2]); }

    void store(Picture& out, int x, int y) const {
        const double alpha = in_.channels == 4 ? sums_[3] : 1;
        for (int c = 0; c < in_.channels; ++c)
            out.put(x, y, c) = alpha < 1e-6 ? 0 : sums_.at(c) / (c < 3 ? alpha : 1);
    }

private:
    const Picture& in_;
    std::array<double, 4> sums_{};
    bool is_opaque_ = true;
};

/// A Sample is one channel of a pixel, or of a column that has already been filtered.
struct Sample {
    double value;
    double weight_scale;  ///< This multiplies the sample's filter weight.
    bool is_present;
};

Sample sample_at(const Picture& in, int x, int y, int channel) {
    const double value = in.at(x, y, channel), alpha = in.channels == 4 && channel < 3 ? in.at(x, y, 3) : 1;
    if (alpha == 0) return {0, 0, true};
    return std::isnan(value * alpha) ? Sample{0, 0, false} : Sample{value, alpha, true};
}

/// Applies Keys' cubic along one axis, and leaves out missing samples. docs/library.md gives the rules, under
/// "Missing values".
template <typename Read>
Sample filtered(const std::vector<Tap>& taps, int samples, int outputs, double a, Read read) {
    const double pixel = 2.0 * std::max(samples, outputs);
    const auto is_within = [](double offset, double span) {
        return -span / 2 < offset && offset <= span / 2;
    };
    double sum = 0, total = 0, absolute_sum = 0, absolute_total = 0, offsets = 0, count = 0;
    bool has_nearest = false, has_sample_within = false;
    for (const Tap& tap : taps) {
        const Sample sample = read(tap.index);
        const double weight = tap.weight * sample.weight_scale;
        sum += weight * sample.value;
        total += weight;
        absolute_sum += std::abs(weight) * sample.value;
        absolute_total += std::abs(weight);
        if (!sample.is_present || tap.index < 0 || tap.index >= samples || std::abs(tap.offset) >= pixel)
            continue;
        has_nearest = has_nearest || is_within(tap.offset, 2.0 * outputs);
        has_sample_within = has_sample_within || is_within(tap.offset, pixel);
        offsets += tap.offset;
        ++count;
    }
    const bool is_present = has_nearest || (has_sample_within && is_within(offsets / count, pixel));
    if (absolute_total == 0) return {0, 0, is_present};
    const double absolute_mean = absolute_sum / absolute_total, balance = total * (1 - a) / absolute_total;
    if (std::abs(balance) >= 1) return {sum / total, total, is_present};
    return {total == 0 ? absolute_mean : std::lerp(absolute_mean, sum / total, balance * balance), total,
            is_present};
}

/// Computes and stores one pixel of `cubic` that reads a missing or translucent sample.
void store_with_gaps(const Picture& in, const std::vector<Tap>& across, const std::vector<Tap>& down,
                     double a, Picture& out, int x, int y) {
    for (int c = 0; c < in.channels; ++c) {
        const Sample result = filtered(across, in.size.width, out.size.width, a, [&](int column) {
            return filtered(down, in.size.height, out.size.height, a,
                            [&](int row) { return sample_at(in, column, row, c); });
        });
        out.put(x, y, c) = result.is_present ? result.value : NAN;
    }
    if (in.channels == 4 && out.at(x, y, 3) < 1e-6)
        for (int c = 0; c < 4; ++c) out.put(x, y, c) = 0;
}

}  // namespace

Picture::Picture(Size picture_size, int channel_count)
    : size(picture_size), channels(channel_count), values(size.area() * channels) {}

Picture::Picture(const Image& image)
    : size(image.size), channels(image.channels), values(image.values.begin(), image.values.end()) {}

double Picture::at(int x, int y, int channel) const {
    const std::size_t row = std::clamp(y, 0, size.height - 1), column = std::clamp(x, 0, size.width - 1);
    return values[(row * size.width + column) * channels + channel];
}

double& Picture::put(int x, int y, int channel) {
    return values[(static_cast<std::size_t>(y) * size.width + x) * channels + channel];
}

Picture cubic(const Picture& in, Size size, double a) {
    Picture out(size, in.channels);
    std::vector<std::vector<Tap>> across(size.width);
    for (int x = 0; x < size.width; ++x) across[x] = taps(x, in.size.width, size.width, a);
    for (int y = 0; y < size.height; ++y) {
        const std::vector<Tap> down = taps(y, in.size.height, size.height, a);
        for (int x = 0; x < size.width; ++x) {
            Blend blend(in);
            for (const Tap& row : down)
                for (const Tap& column : across[x])
                    blend.add(column.index, row.index, row.weight * column.weight);
            if (blend.is_opaque_and_present())
                blend.store(out, x, y);
            else
                store_with_gaps(in, across[x], down, a, out, x, y);
        }
    }
    return out;
}

Bounds colormap(const Picture& in, const ColourTable& table, Range limits) {
    Bounds out{Picture(in.size, 4), Picture(in.size, 4)};
    const auto entries = static_cast<double>(table.size());
    const auto colour_of = [&](double value) {
        const double t = limits.low == limits.high ? 0 : (value - limits.low) / (limits.high - limits.low);
        return table[static_cast<std::size_t>(std::clamp(std::floor(t * entries), 0.0, entries - 1))];
    };
    // Kernels work in single precision, so their values may be off by this much, and the colour on either
    // side is accepted. For limits of 0 and 1, the margin is about 1/200 of a table entry.
    const double margin = 2e-5 * std::max(std::abs(limits.low), std::abs(limits.high));
    for (std::size_t i = 0; i < in.values.size(); ++i) {
        if (std::isnan(in.values[i])) continue;
        const std::uint32_t below = colour_of(in.values[i] - margin),
                            above = colour_of(in.values[i] + margin);
        for (std::size_t c = 0; c < 4; ++c) {
            const std::uint32_t one = below >> 8 * c & 255, other = above >> 8 * c & 255;
            out.low.values[4 * i + c] = std::min(one, other) / 255.0;
            out.high.values[4 * i + c] = std::max(one, other) / 255.0;
        }
    }
    return out;
}

Picture mean(const Picture& in, int left, int right, int up, int down) {
    // A box blur is separable, so we average along the rows and then down the columns.
    const auto along = [](const Picture& from, int first, int last, int dx, int dy) {
        Picture out(from.size, from.channels);
        for (int y = 0; y < from.size.height; ++y) {
            for (int x = 0; x < from.size.width; ++x) {
                Blend blend(from);
                for (int i = first; i <= last; ++i)
                    blend.add(x + i * dx, y + i * dy, 1.0 / (last - first + 1));
                blend.store(out, x, y);
            }
        }
        return out;
    };
    return along(along(in, left, right, 1, 0), up, down, 0, 1);
}

Picture mean_keeping_alpha(const Picture& in, int radius) {
    Picture out = mean(in, -radius, radius, -radius, radius);
    for (std::size_t i = 0; i < out.values.size(); i += 4) {
        out.values[i + 3] = in.values[i + 3];
        if (in.values[i + 3] == 0) std::fill_n(&out.values[i], 3, 0.0);
    }
    return out;
}

Bounds field(const Image& grid, const Field& settings) {
    const Bounds colours =
        colormap(cubic(Picture(grid), settings.size, settings.a), *settings.table, settings.limits);
    return {mean_keeping_alpha(colours.low, settings.radius),
            mean_keeping_alpha(colours.high, settings.radius)};
}

std::optional<std::string> first_wrong(const Image& actual, const Bounds& bounds, double tolerance,
                                       int border) {
    const Size size = bounds.low.size;
    if (actual.size != size || actual.channels != bounds.low.channels)
        return fmt::format("the picture is {}x{}x{}, not {}x{}x{}", actual.size.width, actual.size.height,
                           actual.channels, size.width, size.height, bounds.low.channels);
    for (int y = border; y < size.height - border; ++y) {
        for (int x = border; x < size.width - border; ++x) {
            for (int c = 0; c < actual.channels; ++c) {
                const double value = actual.at(x, y, c), low = bounds.low.at(x, y, c),
                             high = bounds.high.at(x, y, c);
                const bool right = std::isnan(low) ? std::isnan(value)
                                                   : value >= low - tolerance && value <= high + tolerance;
                if (!right)
                    return fmt::format("({}, {}) channel {} is {:.9g}, not {:.9g}{}", x, y, c, value, low,
                                       low < high ? fmt::format(" to {:.9g}", high) : "");
            }
        }
    }
    return std::nullopt;
}

Image rough_grid(Size size) {
    Image grid{size};
    std::minstd_rand random;
    for (int y = 0; y < size.height; ++y)
        for (int x = 0; x < size.width; ++x)
            grid.values.push_back(static_cast<float>(0.3 + 0.3 * std::sin(x / 23.0 + 2 * std::cos(y / 17.0)) +
                                                     0.4 * static_cast<double>(random() % 10007) / 10006));
    return grid;
}

}  // namespace cleave::reference
