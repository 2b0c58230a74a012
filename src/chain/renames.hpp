#pragma once

#include "chain/chain.hpp"

namespace cleave {

/// Applies the renames in `theirs` to the other two chains. A missing stage counts as renamed if a new stage
/// uses the same kernel, or has the same position and uses the same file.
void follow_renames(Chain& base, Chain& mine, const Chain& theirs);

}  // namespace cleave
