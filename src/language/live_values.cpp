#include "language/live_values.hpp"

#include <array>
#include <cmath>

namespace cleave {
namespace {

template <typename... Number>
std::vector<double> as_doubles(Number... numbers) {
    return {static_cast<double>(numbers)...};
}

constexpr Range any_number{-HUGE_VAL, HUGE_VAL}, not_negative{0, HUGE_VAL};

constexpr std::array<LiveSource, 8> sources{{
    {"@pointer", 2, false, any_number, true,
     [](const LaunchInputs& inputs) { return as_doubles(inputs.pointer.x, inputs.pointer.y); }},
    {"@motion", 2, false, any_number, true,
     [](const LaunchInputs& inputs) { return as_doubles(inputs.pointer.motion_x, inputs.pointer.motion_y); }},
    {"@button",
     1,
     true,
     {0, 2},
     true,
     [](const LaunchInputs& inputs) { return as_doubles(inputs.pointer.button); }},
    {"@dt", 1, false, not_negative, false, [](const LaunchInputs& inputs) { return as_doubles(inputs.dt); }},
    {"@aspect", 1, false, not_negative, false,
     [](const LaunchInputs& inputs) { return as_doubles(inputs.aspect); }},
    {"@step", 1, true, not_negative, false,
     [](const LaunchInputs& inputs) { return as_doubles(inputs.step); }},
    {turn_name, 1, true, not_negative, false,
     [](const LaunchInputs& inputs) { return as_doubles(inputs.turn); }},
    // Within a pyramid, the graph replaces this one with a number.
    {pyramid_level_name, 1, true, not_negative, false, [](const LaunchInputs&) { return as_doubles(0); }},
}};

}  // namespace

std::span<const LiveSource> live_sources() {
    return sources;
}

}  // namespace cleave
