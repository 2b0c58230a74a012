#pragma once

#include "chain/chain.hpp"
#include "language/toml/toml_fields.hpp"

// The tables of a chain's file that give values to the parameters of several steps.
namespace cleave {

/// Where it `forgives`, a value that the chain does not take is left out.
std::vector<Preset> read_presets(const std::vector<const toml::table*>& tables, const Chain& chain,
                                 bool forgives);

QualityBounds read_quality_bounds(const toml::node& governor, const Chain& chain);

}  // namespace cleave
