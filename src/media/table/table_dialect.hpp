#pragma once

#include <optional>
#include <string>

#include "media/table/table_rows.hpp"

namespace cleave {

/// The separator and the decimal mark that a table uses.
struct Dialect {
    char separator = ',';  ///< A space means any run of spaces and tabs.
    char decimal = '.';
};

/// Returns a sample of the rows that follow line `after`, large enough to detect the table's structure.
std::vector<TableRow> first_rows(std::string_view text, char separator, std::size_t after = 0);

/// Detects a table's dialect. If a comma or a point could mean two things, it throws an Error that asks for
/// --decimal.
Dialect find_dialect(std::string_view text, std::optional<char> decimal);

}  // namespace cleave
