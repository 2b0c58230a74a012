#pragma once

#include <functional>

#include "chain/chain.hpp"

namespace cleave {

/// The stage that a chain's `reference` names.
using FindStage = std::function<std::shared_ptr<const Stage>(const std::string& reference)>;

/// Reads a chain's TOML. Every Error begins "file:line". Given `stale`, a value that a user's kernel does not
/// take is no error: it is left out, and noted there.
Chain parse_chain(std::string_view text, const std::string& path, const FindStage& find_stage,
                  Strings* stale = nullptr);

}  // namespace cleave
