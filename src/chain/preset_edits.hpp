#pragma once

#include <string>
#include <vector>

#include "chain/chain.hpp"
#include "chain/merge.hpp"

// Adds, removes, compares and merges a chain's presets.
namespace cleave {

/// Says why a new preset cannot have that name. Returns an empty string if it can.
std::string why_not_a_preset_name(const Chain& chain, const std::string& name);

/// Adds a preset with every value that the user can adjust.
void add_preset(Chain& chain, const std::string& name);
void remove_preset(Chain& chain, const std::string& name);

/// Returns the preset with exactly that name, or null if there is none.
const Preset* preset_named(const Chain& chain, const std::string& name);
/// Returns the value that a preset gives to a parameter, or null if it gives none.
const Value* value_in(const Preset& preset, const ParameterAddress& address);
bool is_in_a_preset(const Chain& chain, const std::string& stage_name);

/// Returns whether two presets have the same name and the same values, in any order.
bool same_preset(const Preset& a, const Preset& b);

/// Returns the presets for `result`, which has the merged stages of the other three chains.
std::vector<Preset> merged_presets(const Chain& base, const Chain& mine, const Chain& theirs,
                                   MergeSide winner, const Chain& result);

}  // namespace cleave
