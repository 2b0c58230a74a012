#pragma once

#include <optional>
#include <string>

#include "media/table/table_rows.hpp"

namespace cleave {

/// How a table is punctuated.
struct Dialect {
    char separator = ',';  ///< a space for any run of blanks
    char decimal = '.';
};

/// The first rows below line `after`: enough to judge the table by.
std::vector<TableRow> first_rows(std::string_view text, char separator, std::size_t after = 0);

/// Throws, and asks for `decimal`, where a comma or a point could mean two things.
Dialect find_dialect(std::string_view text, std::optional<char> decimal);

}  // namespace cleave
