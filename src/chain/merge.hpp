#pragma once

#include <functional>
#include <memory>

#include "chain/chain.hpp"

namespace cleave {

enum class MergeSide { Mine, Theirs };

/// Returns the side that has changed, or the winner if both have.
template <typename Thing>
Thing three_way(const Thing& base, const Thing& mine, const Thing& theirs, MergeSide winner) {
    return mine != base && (theirs == base || winner == MergeSide::Mine) ? mine : theirs;
}

/// Returns the current version of a stage, whose file may have changed.
using ReloadStage = std::function<std::shared_ptr<const Stage>(const std::shared_ptr<const Stage>&)>;

/// Merges two chains that have a common base. `mine` is `base` after edits in the panel, and `theirs` is
/// `base` after some other change, such as an edit to its files.
///
/// The result has both sets of changes, and `winner` decides any conflict. Changes conflict if both sides set
/// the same value or input, if one side removes a stage that the other changed, or if the two arrangements
/// cannot be combined. So there is a conflict exactly when the two winners give different chains.
///
/// Kernels, comments and everything else that the panel cannot edit come from `theirs`. A stage that only
/// `mine` has is passed through `reload`.
Chain merged(Chain base, Chain mine, const Chain& theirs, MergeSide winner, const ReloadStage& reload);

/// Returns `chain` with the values that `other` has for the same stages, as nearly as its own kernels allow.
Chain with_values_of(Chain chain, const Chain& other);

}  // namespace cleave
