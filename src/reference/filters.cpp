#include "reference/filters.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace cleave::reference {
namespace {

/// `combine` is given the square around each pixel, in reading order.
template <typename Combine>
Picture over_squares(const Picture& in, int radius, Combine combine) {
    Picture out(in.size, 1);
    std::vector<double> square;
    for (int y = 0; y < in.size.height; ++y) {
        for (int x = 0; x < in.size.width; ++x) {
            square.clear();
            for (int dy = -radius; dy <= radius; ++dy)
                for (int dx = -radius; dx <= radius; ++dx) square.push_back(in.at(x + dx, y + dy));
            out.put(x, y) = combine(square);
        }
    }
    return out;
}

}  // namespace

Picture gaussian(const Picture& in, double sigma) {
    const auto radius = static_cast<int>(std::lround(4 * sigma));
    std::vector<double> weights;
    for (int dy = -radius; dy <= radius; ++dy)
        for (int dx = -radius; dx <= radius; ++dx)
            weights.push_back(std::exp(-(dx * dx + dy * dy) / (2 * sigma * sigma)));
    const double total = std::reduce(weights.begin(), weights.end());
    return over_squares(in, radius, [&](const std::vector<double>& square) {
        return std::inner_product(square.begin(), square.end(), weights.begin(), 0.0) / total;
    });
}

Picture median(const Picture& in, int radius) {
    return over_squares(in, radius, [](std::vector<double>& square) {
        std::ranges::sort(square);
        return square[square.size() / 2];
    });
}

Picture dilate(const Picture& in, int radius) {
    return over_squares(in, radius,
                        [](const std::vector<double>& square) { return std::ranges::max(square); });
}

}  // namespace cleave::reference
