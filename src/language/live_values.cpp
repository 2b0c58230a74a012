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

constexpr std::array<LiveSource, 7> sources{{
    {"@pointer", 2, false, any_number, true,
     [](const LaunchInputs& now) { return as_doubles(now.pointer.x, now.pointer.y); }},
    {"@motion", 2, false, any_number, true,
     [](const LaunchInputs& now) { return as_doubles(now.pointer.motion_x, now.pointer.motion_y); }},
    {"@button",
     1,
     true,
     {0, 2},
     true,
     [](const LaunchInputs& now) { return as_doubles(now.pointer.button); }},
    {"@dt", 1, false, not_negative, false, [](const LaunchInputs& now) { return as_doubles(now.dt); }},
    {"@aspect", 1, false, not_negative, false,
     [](const LaunchInputs& now) { return as_doubles(now.aspect); }},
    {"@step", 1, true, not_negative, false, [](const LaunchInputs& now) { return as_doubles(now.step); }},
    {"@turn", 1, true, not_negative, false, [](const LaunchInputs& now) { return as_doubles(now.turn); }},
}};

}  // namespace

std::span<const LiveSource> live_sources() {
    return sources;
}

}  // namespace cleave
