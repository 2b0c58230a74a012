#pragma once

#include "chain/file/toml_text.hpp"

// Moves, adds and removes the tables of an array at the top of a file, be it [[name]] or name = [{…}, {…}].
namespace cleave {

/// The text of each table, with the comments on it and right above it.
Strings table_texts(const TomlText& file, const std::string& array);

/// Makes these the array's tables. Each is empty, for a new table, or is from `table_texts` of any file.
/// Comments that stand apart, and whatever else lies between the tables, stay where they are.
void arrange_tables(TomlText& file, const std::string& array, const Strings& texts);

}  // namespace cleave
