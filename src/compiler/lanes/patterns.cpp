#include "compiler/lanes/patterns.hpp"

#include <algorithm>
#include <bit>
#include <cstdlib>

namespace cleave::lanes {
namespace {

/// These limits keep patterned numbers far from overflowing.
constexpr int max_step = 128, max_constant = 1 << 20;

template <typename StepOf>
Variation with_steps(StepOf step_of, std::optional<int> phase = std::nullopt) {
    Variation result{Variation::Kind::Patterned, {}, phase};
    for (std::size_t lane = 0; lane < lane_count; ++lane) result.steps.at(lane) = step_of(lane);
    if (result.steps == Variation::Steps{}) return Variation::Uniform;
    const bool is_too_wide =
        std::ranges::any_of(result.steps, [](int step) { return std::abs(step) > max_step; });
    return is_too_wide ? Variation::Varying : result;
}

}  // namespace

Variation variation_of_sum(const Variation& left, const Variation& right, int sign) {
    if (left == Variation::Varying || right == Variation::Varying) return Variation::Varying;
    return with_steps([&](std::size_t lane) { return left.steps.at(lane) + sign * right.steps.at(lane); });
}

std::optional<Variation> variation_with_constant(const Variation& value, std::string_view operation,
                                                 std::int64_t constant) {
    const bool shifts = operation == "<<" || operation == ">>";
    if (!value.is_patterned() || constant < 0 || constant > (shifts ? 8 : max_constant)) return std::nullopt;
    const int number = shifts ? 1 << constant : static_cast<int>(constant) + (operation == "&" ? 1 : 0);
    const auto phase_of = [&](int result) {
        return value.phase ? std::optional(result % first_lane_multiple) : std::nullopt;
    };
    const int phase = value.phase.value_or(0);
    Variation result = Variation::Varying;
    if (operation == "+") {
        result = {value.kind, value.steps, phase_of(phase + number)};
    } else if (operation == "*" || operation == "<<") {
        result = with_steps([&](std::size_t lane) { return value.steps.at(lane) * number; },
                            phase_of(phase * number));
    } else if (value.phase && number > 0 && first_lane_multiple % number == 0) {
        const int bits = std::countr_zero(static_cast<unsigned>(number)), rest = number - 1;
        if (operation == "/" || operation == ">>")
            result = with_steps(
                [&](std::size_t lane) { return ((phase + value.steps.at(lane)) >> bits) - (phase >> bits); });
        else if (operation == "%" || operation == "&")
            result = with_steps(
                [&](std::size_t lane) { return ((phase + value.steps.at(lane)) & rest) - (phase & rest); },
                phase & rest);
    }
    return result == Variation::Varying ? std::nullopt : std::optional(result);
}

}  // namespace cleave::lanes
