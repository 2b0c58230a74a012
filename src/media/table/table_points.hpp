#pragma once

#include "media/table/table_columns.hpp"

namespace cleave {

/// A table's values as a two-dimensional grid, stored row by row.
struct TableGrid {
    Size size;
    std::vector<double> values;  ///< A missing value is NaN.
};

/// Builds a grid from a table in which each row is a point: an x, a y and a value. Returns nothing for any
/// other table. Throws if the column names say that the rows are points, but the points do not form a grid.
std::optional<TableGrid> grid_of_points(const Columns& columns, const ReadOptions& options,
                                        DecodedImage& decoded);

}  // namespace cleave
