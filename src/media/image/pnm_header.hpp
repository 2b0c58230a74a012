#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

// Parses the headers of the Netpbm formats: PBM, PGM, PPM, PAM and PFM. A header is a list of words separated
// by whitespace and comments.
namespace cleave {

/// Returns the character after the "P" that starts a Netpbm file. Returns nothing for other files, including
/// a table whose first column has a name such as "P1".
std::optional<char> pnm_kind(std::string_view head);

/// Consumes a word and exactly one whitespace byte after it, because the pixels may start with another.
/// Returns an empty word at the end of the file.
std::string_view take_pnm_word(std::string_view& rest);

std::uint64_t take_pnm_number(std::string_view& rest);

}  // namespace cleave
