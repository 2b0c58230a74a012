#pragma once

#include <functional>

#include "chain/chain.hpp"

namespace cleave {

enum class MergeSide { Mine, Theirs };

/// The present form of a stage, whose file may have changed.
using ReloadStage = std::function<std::shared_ptr<const Stage>(const std::shared_ptr<const Stage>&)>;

/// A three-way merge. `base` became `mine` by edits in the panel, and `theirs` by some other way, such as a
/// change of its files. The result has both sets of changes, and those of `winner` where they clash: where
/// both set one value or input, where one removes a stage that the other has changed, or where the two
/// arrangements cannot be joined. So there is a clash exactly if the two winners give different chains.
///
/// Kernels, comments and all that the panel cannot edit come from `theirs`. A stage that only `mine` has goes
/// through `reload`.
Chain merged(Chain base, Chain mine, const Chain& theirs, MergeSide winner, const ReloadStage& reload);

/// With the values that `other` has for the same steps, as nearly as its own kernels allow.
Chain with_values_of(Chain chain, const Chain& other);

}  // namespace cleave
