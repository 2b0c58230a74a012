#pragma once

#include <functional>

#include "pipeline/chain.hpp"

namespace cleave {

/// A kernel file's path, as the chain's file is to give it.
using PathInChain = std::function<std::string(const std::string& path)>;

/// The chain that came from `original`, with each step holding its own part of that text.
Chain with_texts(Chain chain, const std::string& original);

/// TOML for `chain`, made by changing its steps' texts, and the rest of `original`, no more than it must.
/// Comments stay where they are; those on a stage move with it, and go when it goes.
std::string chain_text(const Chain& chain, const std::string& original, const PathInChain& path_in_chain);

}  // namespace cleave
