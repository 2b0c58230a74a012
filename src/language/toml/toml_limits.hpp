#pragma once

#include <string>
#include <string_view>

namespace cleave {

/// Throws an Error with a location if the TOML is nested too deeply or has too many tables. Call it before
/// parsing, because toml++ recurses for each part of a key, and searches all its tables for each new one.
void require_toml_within_limits(std::string_view text, const std::string& file);

}  // namespace cleave
