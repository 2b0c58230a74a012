#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "compiler/lanes/values.hpp"

// These follow integers such as 2 * x + 1 or x / 2 from lane to lane. A read at such a place is then a load
// and a fixed shuffle, instead of a gather.
namespace cleave::lanes {

/// Returns how the sum or the difference of two integers varies.
Variation variation_of_sum(const Variation& left, const Variation& right, int sign);

/// Returns how `value operation constant` varies, or nothing if that follows no known pattern.
std::optional<Variation> variation_with_constant(const Variation& value, std::string_view operation,
                                                 std::int64_t constant);

}  // namespace cleave::lanes
