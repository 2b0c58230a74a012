#pragma once

#include <optional>

#include "chain/chain.hpp"
#include "core/range.hpp"

// Kernels compute in float32. Numbers that would lose their detail in that type, such as 10⁹ + 0.1, are
// shifted and scaled when the file is read. The functions here track that shift through a chain.
namespace cleave {

/// Says how a picture's stored floats map to true values: true value = offset + scale * stored value.
struct Units {
    double offset = 0, scale = 1;
    bool fits_float = true;            ///< the true values would keep enough detail as floats
    std::optional<std::size_t> input;  ///< set while these are an input's values, only smoothed or moved

    bool is_shifted() const { return offset != 0 || scale != 1; }
    double true_value(double held) const { return offset + scale * held; }
    Range true_range(Range held) const { return {true_value(held.low), true_value(held.high)}; }
    double stored_value(double number) const { return (number - offset) / scale; }
};

/// Returns whether the stage gives the right result when its first input has those units.
bool accepts_units(const StageUse& use, const Units& first);

/// Returns the units of the stage's result, given the units of its first input.
Units units_after(const Stage& stage, const Units& first);

/// Converts a level that the user has set from a true value to a stored value, which is what the kernel
/// needs. Values that are neither numbers nor swings are returned unchanged.
Value stored_level(Value value, const Units& units);

}  // namespace cleave
