#include "compiler/analysis/intervals.hpp"

#include <algorithm>
#include <optional>

#include "core/image/image.hpp"
#include "core/strings.hpp"

namespace cleave {
namespace {

/// Returns the exact result of an operation as a type holds it. An integer may have wrapped to anything, and
/// a float may be off by the errors that OpenCL allows.
Interval in_type(Interval exact, typed::Scalar scalar) {
    const Range values = exact.values();
    if (!is_floating(scalar)) {
        // Beyond 2^53, a double cannot tell whether the result fits.
        const Range limits = limits_of(scalar);
        const bool fits =
            values.low >= std::max(limits.low, -0x1p53) && values.high <= std::min(limits.high, 0x1p53);
        return fits ? exact : Interval::any(scalar);
    }
    constexpr double relative_error = 4e-6, flushed = 2e-38, largest = 1e37;
    if (scalar == typed::Scalar::Half || !(values.low > -largest && values.high < largest)) return {};
    const auto error = [](double end) { return relative_error * std::abs(end) + flushed; };
    return {{std::max(values.low - error(values.low), values.low >= 0 ? 0 : -HUGE_VAL),
             values.high + error(values.high)}};
}

template <typename Operation>
Interval of_corners(Range a, Range b, Operation operation) {
    const auto [low, high] = std::minmax({operation(a.low, b.low), operation(a.low, b.high),
                                          operation(a.high, b.low), operation(a.high, b.high)});
    return {{low, high}};
}

Interval sum(const Interval& a, const Interval& b) {
    const Range offsets{a.offsets.low + b.offsets.low, a.offsets.high + b.offsets.high};
    if (a.axis == Interval::Axis::None) return {offsets, b.axis, b.scale};
    if (b.axis == Interval::Axis::None) return {offsets, a.axis, a.scale};
    return a.axis == b.axis ? Interval{offsets, a.axis, a.scale + b.scale} : sum({a.values()}, {b.values()});
}

Interval difference(const Interval& a, const Interval& b) {
    const bool cancels = a.moves_with(b);
    const Range subtracted = cancels ? b.offsets : b.values();
    const Range offsets{a.offsets.low - subtracted.high, a.offsets.high - subtracted.low};
    return cancels ? Interval{offsets} : Interval{offsets, a.axis, a.scale};
}

/// Multiplies or divides an integer that follows an axis by a constant, if the result can follow it too. Only
/// powers of two may divide, so that scales and offsets stay exact.
std::optional<Interval> rescaled(std::string_view operation, const Interval& a, const Interval& b) {
    constexpr double max_scale = 256;
    const double constant = b.offsets.low;
    if (a.axis == Interval::Axis::None || b != Interval::exactly(constant)) return std::nullopt;
    const double factor = operation == "<<" || operation == ">>" ? std::exp2(constant) : constant;
    if (factor < 1) return std::nullopt;
    if ((operation == "*" || operation == "<<") && a.scale * factor <= max_scale)
        return Interval{{a.offsets.low * factor, a.offsets.high * factor}, a.axis, a.scale * factor};
    const bool divides = (operation == "/" || operation == ">>") && std::exp2(std::ilogb(factor)) == factor;
    if (!divides || a.scale * max_scale < factor) return std::nullopt;
    const double rounded_up = operation == "/" && a.offsets.low < 0 ? factor - 1 : 0;
    return Interval{{(a.offsets.low - (factor - 1)) / factor, (a.offsets.high + rounded_up) / factor},
                    a.axis,
                    a.scale / factor};
}

Interval exact_result(std::string_view operation, const Interval& a, const Interval& b,
                      typed::Scalar scalar) {
    const Range left = a.values(), right = b.values();
    const bool is_whole = !is_floating(scalar);
    if (operation == "%" && std::isfinite(right.high) && right.low > 0)
        return {{left.low >= 0 ? 0 : 1 - right.high, std::clamp(left.high, 0.0, right.high - 1)}};
    if (operation == "&" && (left.low >= 0 || right.low >= 0))
        return {{0, std::min(left.low >= 0 ? left.high : HUGE_VAL, right.low >= 0 ? right.high : HUGE_VAL)}};
    if (!a.is_finite() || !b.is_finite()) return {};
    if (operation == "+") return sum(a, b);
    if (operation == "-") return difference(a, b);
    if (const auto scaled = is_whole ? rescaled(operation, a, b) : std::nullopt) return *scaled;
    if (const auto scaled = is_whole && operation == "*" ? rescaled(operation, b, a) : std::nullopt)
        return *scaled;
    if (operation == "*") return of_corners(left, right, [](double p, double q) { return p * q; });
    if (operation == "/" && (right.low > 0 || right.high < 0))
        return of_corners(left, right,
                          [&](double p, double q) { return is_whole ? std::trunc(p / q) : p / q; });
    if ((operation == "<<" || operation == ">>") && right.low >= 0 &&
        right.high < 8 * static_cast<double>(bytes_of(scalar)))
        return of_corners(left, right, [&](double p, double q) {
            return std::floor(p * std::exp2(operation == "<<" ? q : -q));
        });
    return {};
}

Interval extreme(const Interval& a, const Interval& b, bool is_greater) {
    if (!a.moves_with(b)) return extreme({a.values()}, {b.values()}, is_greater);
    const auto pick = [&](double p, double q) { return is_greater ? std::max(p, q) : std::min(p, q); };
    return {{pick(a.offsets.low, b.offsets.low), pick(a.offsets.high, b.offsets.high)}, a.axis, a.scale};
}

}  // namespace

Range Interval::values() const {
    return {offsets.low, offsets.high + (axis == Axis::None ? 0 : scale * max_side)};
}

Interval hull(const Interval& a, const Interval& b) {
    if (!a.moves_with(b)) return hull({a.values()}, {b.values()});
    Interval both = a;
    both.offsets.include(b.offsets);
    return both;
}

Interval widened(const Interval& before, const Interval& next) {
    Interval both = hull(before, next);
    if (!both.moves_with(before)) return {};
    if (both.offsets.low < before.offsets.low) both.offsets.low = -HUGE_VAL;
    if (both.offsets.high > before.offsets.high) both.offsets.high = HUGE_VAL;
    return both;
}

Interval converted(const Interval& value, typed::Scalar from, typed::Scalar to) {
    if (to == typed::Scalar::Bool) return Interval::any(to);
    if (!is_floating(from) || is_floating(to)) return in_type(value, to);
    if (!value.is_finite()) return Interval::any(to);
    return in_type({{std::trunc(value.offsets.low), std::trunc(value.offsets.high)}}, to);
}

Interval apply_operator(std::string_view operation, const Interval& a, const Interval& b,
                        typed::Scalar result) {
    return in_type(exact_result(operation, a, b, result), result);
}

Interval apply_function(std::string_view name, std::span<const Interval> arguments, typed::Scalar result) {
    if (name == "saturate") return {{0, 1}};
    // What these functions do with NaN depends on the driver.
    if (arguments.empty() || !std::ranges::all_of(arguments, &Interval::is_finite))
        return Interval::any(result);
    const Range first = arguments[0].values();
    if (name == "min" || name == "fmin" || name == "max" || name == "fmax")
        return in_type(extreme(arguments[0], arguments[1], name.ends_with("max")), result);
    if (name == "clamp" && arguments[1].values().high <= arguments[2].values().low)
        return in_type(extreme(extreme(arguments[0], arguments[1], true), arguments[2], false), result);
    if (name == "abs" || name == "fabs")
        return in_type({{std::max({0.0, first.low, -first.high}), std::max(-first.low, first.high)}}, result);
    if (name == "floor") return {{std::floor(first.low), std::floor(first.high)}};
    if (name == "ceil") return {{std::ceil(first.low), std::ceil(first.high)}};
    if (is_in_word_list(name, "round rint trunc") || name.starts_with("convert_"))
        return in_type({{std::floor(first.low), std::ceil(first.high)}}, result);
    if (name == "sqrt" && first.low >= 0)
        return in_type({{std::sqrt(first.low), std::sqrt(first.high)}}, result);
    if (name == "sin" || name == "cos") return in_type({{-1, 1}}, result);
    return Interval::any(result);
}

Interval restricted(Interval value, std::string_view comparison, const Interval& bound) {
    if (!value.moves_with(bound) && value.axis != Interval::Axis::None) return value;
    const Range limit = value.moves_with(bound) ? bound.offsets : bound.values();
    const double gap = comparison.size() == 1 && limit.low > -0x1p53 && limit.high < 0x1p53 ? 1 : 0;
    if (comparison == "!=" && value.moves_with(bound) && limit.low == limit.high &&
        std::abs(limit.low) < 0x1p53) {
        value.offsets.low += value.offsets.low == limit.low ? 1 : 0;
        value.offsets.high -= value.offsets.high == limit.low ? 1 : 0;
    }
    if (comparison[0] == '<' || comparison == "==")
        value.offsets.high = std::min(value.offsets.high, limit.high - gap);
    if (comparison[0] == '>' || comparison == "==")
        value.offsets.low = std::max(value.offsets.low, limit.low + gap);
    return value;
}

}  // namespace cleave
