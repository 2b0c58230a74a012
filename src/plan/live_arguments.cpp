#include "plan/live_arguments.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numbers>

namespace cleave {
namespace {

std::vector<double> supplied_at(LiveValue supplied, const LaunchInputs& launch_inputs) {
    const Pointer& pointer = launch_inputs.pointer;
    switch (supplied) {
        case LiveValue::Pointer: return {pointer.x, pointer.y};
        case LiveValue::Motion: return {pointer.motion_x, pointer.motion_y};
        case LiveValue::Button: return {static_cast<double>(pointer.button)};
        case LiveValue::Dt: return {launch_inputs.dt};
        case LiveValue::Aspect: return {launch_inputs.aspect};
        case LiveValue::Step: return {static_cast<double>(launch_inputs.step)};
        case LiveValue::Turn: break;
    }
    return {static_cast<double>(launch_inputs.turn)};
}

std::vector<double> swing_at(const Swing& swing, double time) {
    const double share = 0.5 - 0.5 * std::cos(2 * std::numbers::pi * time / swing.seconds);
    std::vector<double> numbers(swing.from.size());
    for (std::size_t i = 0; i < numbers.size(); ++i)
        numbers[i] = std::lerp(swing.from[i], swing.to[i], share);
    return numbers;
}

}  // namespace

argument::Bytes pack(std::vector<double> numbers, std::size_t scalar_bytes, bool whole) {
    static_assert(std::endian::native == std::endian::little);
    numbers.resize(std::bit_ceil(numbers.size()));
    argument::Bytes packed;
    for (const double number : numbers) {
        const auto bits = whole               ? static_cast<std::uint64_t>(std::llround(number))
                          : scalar_bytes == 4 ? std::bit_cast<std::uint32_t>(static_cast<float>(number))
                                              : std::bit_cast<std::uint64_t>(number);
        for (std::size_t i = 0; i < scalar_bytes; ++i)
            packed.bytes.push_back(static_cast<std::uint8_t>(bits >> 8 * i));
    }
    return packed;
}

std::vector<double> numbers_at(const argument::Live& live, const LaunchInputs& launch_inputs) {
    std::vector<double> numbers =
        live.supplied ? supplied_at(*live.supplied, launch_inputs) : swing_at(live.swing, launch_inputs.time);
    for (double& number : numbers) number = std::clamp(number, live.limits.low, live.limits.high);
    return numbers;
}

}  // namespace cleave
