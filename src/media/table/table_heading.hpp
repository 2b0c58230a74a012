#pragma once

#include "media/table/table_dialect.hpp"

namespace cleave {

/// Says where a table's values start and what its columns are called.
struct Heading {
    std::size_t header_line = 0;  ///< The line of the header, or 0 if there is none.
    std::size_t first_line = 0;   ///< The first line of values.
    std::size_t skipped = 0;      ///< The number of other rows above the values, such as a title or units.
    Strings names;                ///< One name per column. A name may be empty.
    /// Every row must have this many cells. More may be just trailing separators.
    std::size_t least_cells = 0;
};

/// Finds the header and the first row of values. A given `header_line` is trusted, and 0 means that there is
/// no header.
Heading find_heading(std::string_view text, Dialect dialect, std::optional<int> header_line);

}  // namespace cleave
