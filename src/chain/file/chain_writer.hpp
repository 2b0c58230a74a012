#pragma once

#include <functional>
#include <string>

#include "chain/chain.hpp"

namespace cleave {

/// Returns the path of a kernel or a colour table as it should appear in the chain's file. `written` is the
/// path that the file has now, and may be empty.
using PathInChain = std::function<std::string(const std::string& path, const std::string& written)>;

/// Stores in each stage its own part of `original`, which is the text that the chain was parsed from.
Chain with_texts(Chain chain, const std::string& original);

/// Returns the TOML for `chain`, made with the fewest changes to its stages' texts and to the rest of
/// `original`. Comments are kept. Those that belong to a stage move with it, and are removed with it.
std::string chain_text(const Chain& chain, const std::string& original, const PathInChain& path_in_chain);

}  // namespace cleave
