#pragma once

#include "media/table/table_columns.hpp"

namespace cleave {

/// Finds the x values to plot the last of the `chosen` columns against: dates, an index, or the first of two
/// columns. Returns null if the chosen columns are a grid. Adds a note if some rows have no x.
std::shared_ptr<const Series> find_series(const Table& table, const std::vector<std::size_t>& chosen,
                                          const ReadOptions& options, DecodedImage& decoded);

}  // namespace cleave
