#pragma once

#include <algorithm>

#include "language/pass.hpp"
#include "model/machine/column.hpp"

// A sampler's value is its flags, as OpenCL's header defines them.
namespace cleave::model {

inline constexpr Bits normalised_flag = 1, edge_flags = 0xe, linear_flag = 0x20;

inline Bits flags_of(const SamplerSettings& sampler) {
    return (sampler.is_normalised ? normalised_flag : 0) | (sampler.is_linear ? linear_flag : 0) |
           2 * (static_cast<Bits>(sampler.edge) + 1);
}

inline SamplerSettings sampler_of(Bits flags) {
    return {(flags & normalised_flag) != 0, (flags & linear_flag) != 0,
            static_cast<SamplerSettings::Edge>(std::clamp<Bits>((flags & edge_flags) / 2, 1, 4) - 1)};
}

}  // namespace cleave::model
