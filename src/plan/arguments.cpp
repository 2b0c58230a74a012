#include "plan/arguments.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <numbers>

namespace cleave {
namespace {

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
    const auto* swing = std::get_if<Swing>(&live.source);
    std::vector<double> numbers = swing != nullptr
                                      ? swing_at(*swing, launch_inputs.time)
                                      : std::get<LiveValue>(live.source).source().read(launch_inputs);
    for (double& number : numbers) number = std::clamp(number, live.limits.low, live.limits.high);
    return numbers;
}

}  // namespace cleave
