#pragma once

#include <string_view>

#include "media/decoded_image.hpp"

// Reads CSV, TSV and space-aligned text. The steps are in separate files:
// - table_dialect detects the separator and the decimal mark, and table_rows splits the text into cells.
// - table_heading finds the header, and table_columns separates the values from any index.
// - table_points makes a grid from x, y and z columns, and table_series finds the x axis for a plot.
namespace cleave {

/// Returns whether a file that starts with `head` is text.
bool is_table(std::string_view head);

/// Decodes a table as a grid with one row per table row, or as the grid that its x, y and z columns describe.
/// A single column of values is also a series, which can be plotted.
DecodedImage decode_table(std::string_view bytes, const ReadOptions& options);

}  // namespace cleave
