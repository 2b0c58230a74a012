#include "compiler/lanes/operators.hpp"

#include <fmt/ranges.h>

#include <array>
#include <cmath>
#include <limits>
#include <utility>

#include "compiler/lanes/patterns.hpp"
#include "core/strings.hpp"

namespace cleave::lanes {
namespace {

using typed::Scalar;

Precedence precedence_of(std::string_view operation) {
    constexpr std::array<std::pair<std::string_view, Precedence>, 9> table{{{"* / %", Product},
                                                                            {"+ -", Sum},
                                                                            {"<< >>", Shift},
                                                                            {"< <= > >=", Order},
                                                                            {"== !=", Equality},
                                                                            {"&", BitAnd},
                                                                            {"^", BitXor},
                                                                            {"|", BitOr},
                                                                            {"&&", And}}};
    for (const auto& [operations, precedence] : table)
        if (is_in_word_list(operation, operations)) return precedence;
    return Or;
}

Code cast(const Code& number, Scalar to) {
    return {fmt::format("({}){}", name_of(to), number.at(Prefix)), to, number.variation, Prefix};
}

Code convert_lanes(const Code& number, Scalar to) {
    return {fmt::format("CONVERTED({}, {})", number.text, name_of(to, lane_count)), to, Variation::Varying};
}

/// OpenCL C widens a scalar beside a vector by itself, unless C would first promote the scalar to an int.
Code beside_vector(const Code& number) {
    return number.is_uniform() && bytes_of(number.scalar) >= 4 ? number : widened(number);
}

Variation variation_of(std::string_view operation, bool compares, const Code& left, const Code& right) {
    if (left.is_uniform() && right.is_uniform()) return Variation::Uniform;
    if (operation == "+" || operation == "-")
        return variation_of_sum(left.variation, right.variation, operation == "+" ? 1 : -1);
    // Two numbers that grow alike differ by the same amount in every lane.
    return compares && left.scalar == Scalar::Int && left.variation.has_pattern_of(right.variation)
               ? Variation::Uniform
               : Variation::Varying;
}

}  // namespace

Code integer_literal(std::int64_t value, Scalar scalar) {
    if (scalar == Scalar::Bool) return {value != 0 ? "true" : "false", scalar};
    if (bytes_of(scalar) < 4) return cast(integer_literal(value), scalar);
    const std::string suffix =
        std::string(is_unsigned(scalar) ? "u" : "") + (bytes_of(scalar) == 8 ? "l" : "");
    if (is_unsigned(scalar)) return {fmt::format("{}{}", static_cast<std::uint64_t>(value), suffix), scalar};
    if (scalar == Scalar::Int && value == std::numeric_limits<std::int32_t>::min())
        return {"INT_MIN", scalar};
    if (value == std::numeric_limits<std::int64_t>::min()) return {"LONG_MIN", scalar};
    return {fmt::format("{}{}", value, suffix), scalar, Variation::Uniform, value < 0 ? Prefix : Postfix};
}

Code real_literal(double value, Scalar scalar) {
    if (!std::isfinite(value))
        return converted({std::isnan(value) ? "NAN"
                          : value > 0       ? "INFINITY"
                                            : "-INFINITY",
                          Scalar::Float, Variation::Uniform, Prefix},
                         scalar);
    const bool is_double = scalar == Scalar::Double;
    std::string text = is_double ? fmt::format("{}", value) : fmt::format("{}", static_cast<float>(value));
    if (text.find_first_of(".e") == std::string::npos) text += ".0";
    return converted({is_double ? text : text + 'f', is_double ? scalar : Scalar::Float, Variation::Uniform,
                      std::signbit(value) ? Prefix : Postfix},
                     scalar);
}

Code widened(const Code& number) {
    if (number.is_varying()) return number;
    const std::string type = lanes_type(number.scalar);
    if (number.variation.is_patterned()) {
        const std::string steps = number.variation.has_pattern_of(Variation::Consecutive)
                                      ? "EACH_LANE"
                                      : fmt::format("(int16)({})", fmt::join(number.variation.steps, ", "));
        return {fmt::format("{} + {}", number.at(Sum),
                            number.scalar == Scalar::Int ? steps : "as_uint16(" + steps + ')'),
                number.scalar, Variation::Varying, Sum};
    }
    const std::string value = number.scalar != Scalar::Bool ? number.text
                              : number.text == "true"       ? "-1"
                              : number.text == "false"      ? "0"
                                                            : number.at(Or) + " ? -1 : 0";
    return {fmt::format("({})({})", type, value), number.scalar, Variation::Varying, Prefix};
}

Code converted(const Code& number, Scalar to) {
    if (number.scalar == to) return number;
    if (to == Scalar::Bool) return binary("!=", number, converted(integer_literal(0), number.scalar));
    const bool keeps_bits = number.scalar != Scalar::Bool && !is_floating(number.scalar) &&
                            !is_floating(to) && bytes_of(number.scalar) == bytes_of(to);
    if (number.is_uniform() || (number.variation.is_patterned() && keeps_bits)) return cast(number, to);
    if (number.scalar == Scalar::Bool)
        return converted(unary("-", {number.text, Scalar::Int, Variation::Varying, number.precedence}), to);
    return keeps_bits ? call_in_lanes("as_" + lanes_type(to), {number}, to)
                      : convert_lanes(widened(number), to);
}

Code binary(std::string_view operation, Code left, Code right) {
    const Precedence precedence = precedence_of(operation);
    const bool compares = precedence == Order || precedence == Equality;
    const Variation variation = variation_of(operation, compares, left, right);
    if (variation == Variation::Varying) {
        if (precedence == Shift) right = converted(right, left.scalar);
        left = precedence == Shift ? widened(left) : beside_vector(left);
        right = beside_vector(right);
    }
    // Few readers know how the bitwise operators rank, so their operands get brackets all the same.
    const bool is_bitwise = precedence >= BitOr && precedence <= BitAnd;
    const int needed = is_bitwise && left.precedence != precedence ? Product : precedence;
    Code result{
        fmt::format("{} {} {}", left.at(needed), operation, right.at(is_bitwise ? Product : precedence + 1)),
        left.scalar, variation, precedence};
    if (!compares) return result;
    if (result.is_varying() && left.scalar != Scalar::Bool && bytes_of(left.scalar) != 4)
        result = convert_lanes(result, Scalar::Int);
    result.scalar = Scalar::Bool;
    return result;
}

std::optional<Code> patterned(std::string_view operation, Code left, Code right,
                              std::optional<std::int64_t> left_constant,
                              std::optional<std::int64_t> right_constant) {
    const bool is_swapped = left_constant && is_in_word_list(operation, "+ * &");
    const std::optional<std::int64_t> constant = is_swapped ? left_constant : right_constant;
    const auto variation =
        constant ? variation_with_constant((is_swapped ? right : left).variation, operation, *constant)
                 : std::nullopt;
    if (!variation) return std::nullopt;
    left.variation = right.variation = Variation::Uniform;  // the text is that of the first lane
    Code result = binary(operation, left, right);
    result.variation = *variation;
    return result;
}

Code unary(std::string_view operation, const Code& operand) {
    const Code number = operand.is_uniform() ? operand : widened(operand);
    if (operation == "!" && number.is_varying()) operation = "~";
    return {fmt::format("{}{}", operation, number.at(number.text.starts_with('-') ? Postfix : Prefix)),
            number.scalar, number.variation, Prefix};
}

Code blend(const Code& mask, const Code& chosen, const Code& other) {
    const Scalar scalar = chosen.scalar;
    const Code fitting = scalar == Scalar::Bool || bytes_of(scalar) == 4
                             ? widened(mask)
                             : convert_lanes(widened(mask), signed_of(scalar));
    return {fmt::format("{} ? {} : {}", fitting.at(Or), beside_vector(chosen).at(Or),
                        beside_vector(other).at(Choice)),
            scalar, Variation::Varying, Choice};
}

Code call_in_lanes(std::string_view function, const std::vector<Code>& arguments, Scalar result) {
    const Strings texts = strings_of(arguments, [](const Code& argument) { return widened(argument).text; });
    return {fmt::format("{}({})", function, fmt::join(texts, ", ")), result, Variation::Varying};
}

}  // namespace cleave::lanes
