#pragma once

#include <functional>
#include <string>
#include <string_view>

#include "chain/chain.hpp"
#include "language/toml/toml_fields.hpp"

namespace cleave {

/// Top-level keys of a chain's file that belong to a feature outside the engine, and the function that reads
/// them.
struct ExtraKeys {
    Strings names;
    std::function<void(const TomlFields&, Chain&)> read;
};

/// Parses a chain's TOML. Every Error has a location. If `stale` is given, a value that a user's kernel does
/// not accept is skipped and listed there, instead of causing an error.
Chain parse_chain(std::string_view text, const std::string& path, const FindStage& find_stage,
                  const ExtraKeys& extra_keys, Strings* stale = nullptr);

}  // namespace cleave
