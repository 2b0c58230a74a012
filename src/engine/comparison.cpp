#include "engine/comparison.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <variant>

#include "core/error.hpp"

namespace cleave {
namespace {

double span_of(const Image& image) {
    Range range = finite_range(image.values);
    if (image.channels != 1 && !image.is_data) range.include({0, 1});
    if (range.is_empty()) return 1;
    // A flat picture has no range, but still has rounding errors in proportion to its level.
    return std::max({range.high - range.low, 1e-3 * std::abs(range.high), 1e-30});
}

/// Returns how far `actual` lies outside the values that the expected pictures have at index `i`.
double distance(std::span<const Image> expected, std::size_t i, float actual) {
    double low = HUGE_VAL, high = -HUGE_VAL;
    for (const Image& image : expected) {
        const float value = image.values[i];
        if (value == actual || (std::isnan(value) && std::isnan(actual))) return 0;
        if (std::isfinite(value)) {
            low = std::min<double>(low, value);
            high = std::max<double>(high, value);
        }
    }
    return std::isfinite(actual) ? std::max({0.0, low - actual, actual - high}) : HUGE_VAL;
}

/// Returns the request with its range limits, and the real parameters of its pointwise stages, moved slightly
/// in `direction`. `graph` is the request's graph, with its automatic limits resolved to numbers.
Request nudged(Request request, const Graph& graph, double direction, StageAnalyses& analyses) {
    for (StageUse& use : request.chain.stages) {
        const std::vector<Parameter>& parameters = use.stage->parameters;
        const auto number_of = [&](const Parameter& p) {
            return std::get_if<double>(find_value(graph, use.name, p.name));
        };
        const auto node = std::ranges::find(graph, use.name, &Node::name);
        const bool is_pointwise = node != graph.end() && node->is_computed() && !node->inputs.empty() &&
                                  analyses.is_pointwise(graph, *node);
        double limits_magnitude = 0;  // their magnitude decides the rounding error of the values between them
        for (const Parameter& parameter : parameters)
            if (parameter.is_limit() && number_of(parameter) != nullptr)
                limits_magnitude += std::abs(*number_of(parameter));
        for (std::size_t i = 0; i < parameters.size(); ++i) {
            const double* value = number_of(parameters[i]);
            const bool is_limit = parameters[i].is_limit();
            if (value == nullptr || parameters[i].scalar.whole || !(is_limit || is_pointwise)) continue;
            use.values[i] = *value + direction * 4e-6 * (is_limit ? limits_magnitude : std::abs(*value) + 1);
        }
    }
    return request;
}

/// Returns the largest difference, or with `stops_early` the first that is too large. `share_at` gives the
/// difference of the value at an index.
template <typename ShareAt>
Difference find_difference(const Image& expected, const Image& actual, bool stops_early, ShareAt share_at,
                           double tolerance = Difference().tolerance) {
    if (actual.size != expected.size || actual.channels != expected.channels)
        throw Error("a {}x{} picture of {} channel(s) cannot be compared with a {}x{} one of {}",
                    actual.size.width, actual.size.height, actual.channels, expected.size.width,
                    expected.size.height, expected.channels);
    Difference worst{.tolerance = tolerance};
    for (std::size_t i = 0; i < actual.values.size(); ++i) {
        const double share = share_at(i);
        if (share <= worst.share) continue;
        const auto pixel = static_cast<int>(i / actual.channels);
        worst = {share,
                 pixel % actual.size.width,
                 pixel / actual.size.width,
                 static_cast<int>(i % actual.channels),
                 expected.values[i],
                 actual.values[i],
                 tolerance};
        if (stops_early && !worst.agrees()) break;
    }
    return worst;
}

Difference difference_from_any(std::span<const Image> expected, const Image& actual, bool stops_early) {
    return find_difference(expected[0], actual, stops_early, [&, span = span_of(expected[0])](std::size_t i) {
        return distance(expected, i, actual.values[i]) / span;
    });
}

}  // namespace

Difference worst_difference(std::span<const Image> expected, const Image& actual) {
    return difference_from_any(expected, actual, false);
}

Difference first_difference(std::span<const Image> expected, const Image& actual) {
    return difference_from_any(expected, actual, true);
}

Difference first_inexact_value(const Image& expected, const Image& actual) {
    const Range range = finite_range(expected.values);
    const double span = range.is_empty() ? 1 : std::max({span_of(expected), -range.low, range.high});
    // A plain kernel's counts arrive as floats, and one that is off by 1 is wrong however large it is.
    const bool is_whole =
        std::ranges::all_of(expected.values, [](float value) { return value == std::floor(value); });
    const auto share_at = [&](std::size_t i) {
        return (expected.integers && actual.integers
                    ? static_cast<double>(std::abs(expected.integers->at(i) - actual.integers->at(i)))
                    : distance({&expected, 1}, i, actual.values[i])) /
               span;
    };
    return find_difference(expected, actual, true, share_at, is_whole ? std::min(1e-5, 0.5 / span) : 1e-5);
}

Image differences(const Image& expected, const Image& actual) {
    const double span = span_of(expected);
    Image shares{actual.size, 1, 0, std::vector<float>(actual.size.area())};
    for (std::size_t i = 0; i < actual.values.size(); ++i) {
        float& share = shares.values[i / actual.channels];
        share = std::max(
            share, static_cast<float>(std::min(1.0, distance({&expected, 1}, i, actual.values[i]) / span)));
    }
    return shares;
}

std::vector<Image> acceptable_pictures(const Request& reference, const Image& actual, Engine& engine,
                                       const std::function<Image(const Request&)>& draw) {
    std::vector<Image> expected{draw(reference)};
    if (first_difference(expected, actual).agrees()) return expected;
    const Graph graph = engine.prepare(reference)->graph;
    for (const double direction : {-1, 1})
        expected.push_back(draw(nudged(reference, graph, direction, engine.code().analyses())));
    return expected;
}

Difference compare_with(const Request& reference, const Image& actual, Engine& engine,
                        const std::function<Image(const Request&)>& draw) {
    return worst_difference(acceptable_pictures(reference, actual, engine, draw), actual);
}

Difference compare_with(const Request& reference, const Image& expected, const Image& actual,
                        Engine& engine) {
    if (const Difference plain = worst_difference({&expected, 1}, actual); plain.agrees()) return plain;
    return compare_with(reference, actual, engine,
                        [&](const Request& request) { return checked_picture(request, engine); });
}

Image checked_picture(const Request& request, Engine& engine) {
    return engine.render(request, checked_frame);
}

std::string in_words(const Difference& difference) {
    if (difference.share == 0) return "identical";
    if (difference.agrees())
        return fmt::format("agrees within {:.2g}/255", std::max(0.01, difference.share * 255));
    return fmt::format("DIFFERS at ({}, {}), channel {}: {:.4g}, not {:.4g}", difference.x, difference.y,
                       difference.channel, difference.actual, difference.expected);
}

}  // namespace cleave
