#pragma once

#include <string>

#include "chain/chain.hpp"

// Connects and disconnects the inputs of a chain's stages. Each function throws an Error that says why a
// change is impossible.
namespace cleave {

/// Connects an input of the stage at `index` to a picture. If the picture comes later in the chain, it moves
/// in front of the stage, together with what it is computed from.
void rewire(Chain& chain, std::size_t index, std::size_t slot, const std::string& picture);

/// Disconnects the stage's last connected input.
void disconnect(StageUse& use);

/// Throws if a stage reads one of the chain's inputs in front of a stage that stands in for one.
void require_stand_ins_first(const Chain& chain);

}  // namespace cleave
