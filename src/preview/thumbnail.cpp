#include "preview/thumbnail.hpp"

#include <algorithm>
#include <array>
#include <cmath>

namespace cleave {
namespace {

/// The part of a picture's pixel that lies in one of the thumbnail's. The rest lies in the next one.
struct PixelShare {
    std::size_t first;
    double share;
};

PixelShare share_of(int index, int large, int small) {
    const double scale = static_cast<double>(small) / large, start = index * scale, first = std::floor(start);
    return {static_cast<std::size_t>(first), std::min(1.0, (first + 1 - start) / scale)};
}

/// These are red, green and blue, each weighted by alpha, and then alpha.
using ColourSum = std::array<double, 4>;

void add_to(ColourSum& sum, const ColourSum& colour, double weight) {
    for (std::size_t channel = 0; channel < sum.size(); ++channel) sum[channel] += weight * colour[channel];
}

std::uint8_t byte_of(double value) {
    return static_cast<std::uint8_t>(std::lround(255 * std::clamp(value, 0.0, 1.0)));
}

}  // namespace

Thumbnail thumbnail_of(Size picture, const ReadRows& read_rows, Size bounds) {
    constexpr int pixels_at_once = 1 << 18;
    const Size size =
        fit_within(picture, {std::min(picture.width, bounds.width), std::min(picture.height, bounds.height)});
    // The sums have a spare row and column, so that the last pixels need no special case.
    const std::size_t pitch = size.width + 1;
    std::vector<ColourSum> sums(pitch * (size.height + 1)), row(pitch);
    std::vector<PixelShare> columns(picture.width);
    for (int x = 0; x < picture.width; ++x) columns[x] = share_of(x, picture.width, size.width);

    const int band = std::max(1, pixels_at_once / picture.width);
    for (int top = 0; top < picture.height; top += band) {
        const Image rows = read_rows(top, std::min(band, picture.height - top));
        for (int y = 0; y < rows.size.height; ++y) {
            std::ranges::fill(row, ColourSum{});
            for (int x = 0; x < picture.width; ++x) {
                const double alpha = rows.at(x, y, 3);
                const ColourSum colour{alpha * rows.at(x, y, 0), alpha * rows.at(x, y, 1),
                                       alpha * rows.at(x, y, 2), alpha};
                add_to(row[columns[x].first], colour, columns[x].share);
                if (columns[x].share < 1) add_to(row[columns[x].first + 1], colour, 1 - columns[x].share);
            }
            const auto [first, share] = share_of(top + y, picture.height, size.height);
            for (std::size_t x = 0; x < pitch; ++x) {
                add_to(sums[first * pitch + x], row[x], share);
                add_to(sums[(first + 1) * pitch + x], row[x], 1 - share);
            }
        }
    }

    Thumbnail thumbnail{size};
    const double covered = static_cast<double>(picture.area()) / static_cast<double>(size.area());
    for (int y = 0; y < size.height; ++y) {
        for (int x = 0; x < size.width; ++x) {
            const ColourSum& sum = sums[y * pitch + x];
            for (std::size_t channel = 0; channel < 3; ++channel)
                thumbnail.rgba.push_back(sum[3] > 0 ? byte_of(sum[channel] / sum[3]) : 0);
            thumbnail.rgba.push_back(byte_of(sum[3] / covered));
        }
    }
    return thumbnail;
}

}  // namespace cleave
