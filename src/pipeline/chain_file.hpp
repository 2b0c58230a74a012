#pragma once

#include <functional>

#include "pipeline/chain.hpp"

namespace cleave {

/// The stage that a chain's `use` names.
using FindStage = std::function<std::shared_ptr<const Stage>(const std::string& use)>;

/// Reads a chain's TOML. Every Error begins "file:line".
Chain parse_chain(std::string_view text, const std::string& path, const FindStage& find_stage);

}  // namespace cleave
