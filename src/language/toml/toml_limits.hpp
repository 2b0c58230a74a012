#pragma once

#include <string>
#include <string_view>

namespace cleave {

/// Throws an Error that begins "file:line" if TOML is nested too deeply, or has too many tables. Call it
/// before toml++, which recurses for each part of a key, and searches through all its tables for each new
/// one.
void require_toml_within_limits(std::string_view text, const std::string& file);

}  // namespace cleave
