#pragma once

#include "media/table/table_dialect.hpp"

namespace cleave {

/// Where a table's values begin, and what its columns are called.
struct Heading {
    std::size_t header_line = 0;  ///< 0 if there is none
    std::size_t first_line = 0;   ///< of the values
    std::size_t skipped = 0;      ///< other rows above them: a title, or units
    Strings names;                ///< one for each column, perhaps empty
    std::size_t least_cells = 0;  ///< in a row; any columns past these may be just trailing separators
};

/// `header_line`, if given, is taken on trust; 0 says there is none.
Heading find_heading(std::string_view text, Dialect dialect, std::optional<int> header_line);

}  // namespace cleave
