#pragma once

#include <vector>

#include "chain/chain.hpp"
#include "language/toml/toml_fields.hpp"

// Reads the [[preset]] and [governor] tables of a chain's file, which refer to the parameters of several
// stages.
namespace cleave {

/// Reads the presets. If `skips_invalid` is true, a value that the chain does not accept is skipped instead
/// of causing an error.
std::vector<Preset> read_presets(const std::vector<const toml::table*>& tables, const Chain& chain,
                                 bool skips_invalid);

QualityBounds read_quality_bounds(const toml::node& governor, const Chain& chain);

}  // namespace cleave
