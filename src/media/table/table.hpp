#pragma once

#include <string_view>

#include "media/decoded_image.hpp"

// CSV, TSV and space-aligned text. table_dialect finds the punctuation, table_rows splits by it,
// table_heading finds the header, and table_columns tells values from an index. table_points makes a grid
// of x, y and z, and table_series finds what a series is drawn against.
namespace cleave {

/// Whether a file that starts so is text.
bool is_table(std::string_view head);

/// A grid with a row for each of the table's, or the one that its points describe. One column is a series.
DecodedImage decode_table(std::string_view bytes, const ReadOptions& options);

}  // namespace cleave
