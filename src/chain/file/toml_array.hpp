#pragma once

#include <string>

#include "chain/file/toml_text.hpp"

// Moves, adds and removes the tables of a top-level array, whether it is written as [[name]] or as name =
// [{…}, {…}].
namespace cleave {

/// Returns the text of each table, including the comments inside it and just above it.
Strings table_texts(const TomlText& file, const std::string& array);

/// Replaces the array's tables with `texts`. Each text comes from `table_texts` of any file, or is empty for
/// a new table. Separate comments, and anything else between the tables, stay where they are.
void arrange_tables(TomlText& file, const std::string& array, const Strings& texts);

}  // namespace cleave
