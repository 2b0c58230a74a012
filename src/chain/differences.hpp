#pragma once

#include "chain/chain.hpp"

// How two forms of one chain differ. Steps are known by their names.
namespace cleave {

/// Null if there is none.
const StageUse* stage_named(const Chain& chain, const std::string& name);

/// Whether that input of one of the chain's steps is the step before it, or for the first, the chain's input.
bool follows_on(const Chain& chain, const StageUse& use, std::size_t slot);

/// Whether they use one function of one file, as it is or as it was.
bool same_kernel(const StageUse& a, const StageUse& b);

/// That, and they are alike but for their values, wiring and bypass.
bool same_setup(const StageUse& a, const StageUse& b);

/// Whether two chains have like steps, wired alike, and the same variants, whatever their values.
bool same_arrangement(const Chain& a, const Chain& b);
bool same_chain(const Chain& a, const Chain& b);

/// A sentence for each, as "blur.radius was 3 in your edits, and is now 5".
Strings differences(const Chain& mine, const Chain& now);

}  // namespace cleave
