#pragma once

#include <functional>

#include "pipeline/chain.hpp"

namespace cleave {

/// A kernel file's path, as the chain's file is to give it.
using PathInChain = std::function<std::string(const std::string& path)>;

/// TOML for `chain`, made by changing `original` no more than it must. That is the text that `was` came
/// from, or empty. Comments stay where they are; those on a stage move with it, and go when it goes.
std::string chain_text(const Chain& chain, const Chain& was, std::string original,
                       const PathInChain& path_in_chain);

}  // namespace cleave
