#pragma once

#include <string>

#include "chain/chain.hpp"

// Compares two versions of one chain. Stages are matched by name.
namespace cleave {

/// Returns the stage with that name, or null if there is none.
const StageUse* stage_named(const Chain& chain, const std::string& name);

/// Returns whether that input of `use` is the previous stage or, for the first stage, the chain's input.
/// `use` must be an element of `chain.stages`.
bool reads_previous(const Chain& chain, const StageUse& use, std::size_t slot);

/// Returns whether both stages use the same function of the same file, even if the file has changed.
bool same_kernel(const StageUse& a, const StageUse& b);

/// Returns whether both stages have the same kernel and settings. Their values, inputs and bypass may differ.
bool same_setup(const StageUse& a, const StageUse& b);

/// Returns whether two chains have the same stages, connections and variants. Their values may differ.
bool same_arrangement(const Chain& a, const Chain& b);
/// Returns whether two chains have the same arrangement, settings and values.
bool same_chain(const Chain& a, const Chain& b);

/// Returns one sentence for each difference, such as "blur.radius was 3 in your edits, and is now 5".
Strings differences(const Chain& mine, const Chain& now);

}  // namespace cleave
