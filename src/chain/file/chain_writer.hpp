#pragma once

#include <functional>

#include "chain/chain.hpp"

namespace cleave {

/// The path of a kernel or a colour table, as the chain's file is to give it. `written` is how the text gives
/// one now, and may be empty.
using PathInChain = std::function<std::string(const std::string& path, const std::string& written)>;

/// The chain that came from `original`, with each step holding its own part of that text.
Chain with_texts(Chain chain, const std::string& original);

/// TOML for `chain`, made by changing its steps' texts, and the rest of `original`, no more than it must.
/// Comments stay where they are; those on a stage move with it, and go when it goes.
std::string chain_text(const Chain& chain, const std::string& original, const PathInChain& path_in_chain);

}  // namespace cleave
