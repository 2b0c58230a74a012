#pragma once

#include "chain/chain.hpp"
#include "language/toml/toml_fields.hpp"

namespace cleave {

/// Reads the [[probe]] tables of a chain's file. All the chain's stages must have been read already.
std::vector<Probe> read_probes(const std::vector<const toml::table*>& tables, const Chain& chain);

}  // namespace cleave
