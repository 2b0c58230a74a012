#pragma once

#include <cstdint>
#include <string_view>

namespace cleave {

/// The content of one table cell. A date that has any punctuation counts as text.
struct Cell {
    enum class Kind : std::uint8_t { Empty, Missing, Number, Text };
    Kind kind;
    double value;  ///< NaN unless the cell is a number.

    bool is_number() const { return kind == Kind::Number; }
    bool is_text() const { return kind == Kind::Text; }
};

/// Parses a cell. `decimal` is '.' or ','. Thousands may be separated by the other mark, a space or an
/// apostrophe.
Cell read_cell(std::string_view text, char decimal);

/// Returns whether the text is more likely a malformed number than a name, as "about 1.5", "<0.1", "1O" and
/// "12 g" are.
bool is_nearly_a_number(std::string_view text);

}  // namespace cleave
