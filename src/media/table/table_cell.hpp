#pragma once

#include <cstdint>
#include <string_view>

namespace cleave {

/// What one cell of a table holds. A date with any punctuation is text.
struct Cell {
    enum class Kind : std::uint8_t { Empty, Missing, Number, Text };
    Kind kind;
    double value;  ///< NaN unless it is a number

    bool is_number() const { return kind == Kind::Number; }
    bool is_text() const { return kind == Kind::Text; }
};

/// `decimal` is '.' or ','. The other mark, a space or an apostrophe may group thousands.
Cell read_cell(std::string_view text, char decimal);

/// Whether text is more likely a number with a flaw than a name: "about 1.5", "<0.1", "1O" or "12 g".
bool is_nearly_a_number(std::string_view text);

}  // namespace cleave
