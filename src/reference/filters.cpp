// Implements the reference filters directly from their definitions, with no concern for speed.

#include "reference/filters.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace cleave::reference {
namespace {

/// Computes each output by calling `combine` with the square of values around the pixel, in reading order.
template <typename Combine>
Picture over_squares(const Picture& in, int radius, Combine combine) {
    Picture out(in.size, in.channels);
    std::vector<double> square;
    for (int y = 0; y < in.size.height; ++y) {
        for (int x = 0; x < in.size.width; ++x) {
            for (int channel = 0; channel < in.channels; ++channel) {
                square.clear();
                for (int dy = -radius; dy <= radius; ++dy)
                    for (int dx = -radius; dx <= radius; ++dx)
                        square.push_back(in.at(x + dx, y + dy, channel));
                out.put(x, y, channel) = combine(square);
            }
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

Picture mean_of_all(const Picture& in) {
    Picture out({1, 1}, in.channels);
    for (std::size_t i = 0; i < in.values.size(); ++i)
        out.values[i % in.channels] += in.values[i] / static_cast<double>(in.size.area());
    return out;
}

Picture equalize(const Picture& in, int bins) {
    const auto bin_of = [&](double value) { return std::clamp(static_cast<int>(value * bins), 0, bins - 1); };
    std::vector<double> graph_up_to(bins);
    for (const double value : in.values) ++graph_up_to[bin_of(value)];
    std::partial_sum(graph_up_to.begin(), graph_up_to.end(), graph_up_to.begin());
    const double lowest = *std::ranges::upper_bound(graph_up_to, 0.0);
    Picture out = in;
    for (double& value : out.values)
        value = (graph_up_to[bin_of(value)] - lowest) / (graph_up_to.back() - lowest);
    return out;
}

}  // namespace cleave::reference
