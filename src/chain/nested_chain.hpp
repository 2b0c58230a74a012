#pragma once

#include "chain/chain.hpp"

// A chain can be used as one stage of another.

namespace cleave {

/// Returns the stage that runs a chain, whose file is `path`. Its parameters are called "STAGE.PARAM".
std::shared_ptr<const Stage> stage_of_chain(const Chain& chain, const std::string& path);

/// Returns the chain that a use of such a stage runs, with the use's values and for its number of inputs.
Chain inner_chain(const StageUse& use);

/// Returns how many stages the use runs, which is 1 unless its stage is a chain.
std::size_t stage_count(const StageUse& use);

}  // namespace cleave
