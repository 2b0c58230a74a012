#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

// The headers of the Netpbm family: PBM, PGM, PPM, PAM and PFM. They are words between blanks and comments.
namespace cleave {

/// The character after the P that begins such a file. Nothing for a table whose first name looks like that.
std::optional<char> pnm_kind(std::string_view head);

/// Takes a word and the one blank that ends it; the pixels may start with another. Empty at the file's end.
std::string_view take_pnm_word(std::string_view& rest);

std::uint64_t take_pnm_number(std::string_view& rest);

}  // namespace cleave
