#pragma once

#include <string_view>

#include "media/reading.hpp"

// CSV, TSV and space-aligned text. table_dialect finds the punctuation, table_rows splits by it,
// table_heading finds the header, and table_columns tells values from an index.
namespace cleave {

/// Whether a file that starts so is text.
bool is_table(std::string_view head);

/// A grid with a row for each of the table's; one column is a series.
Reading decode_table(std::string_view bytes, const ReadOptions& options);

}  // namespace cleave
