#pragma once

#include "media/table/table_columns.hpp"

namespace cleave {

/// Values laid out as a picture's are.
struct TableGrid {
    Size size;
    std::vector<double> values;  ///< NaN where there is none
};

/// The grid that a table describes if each row is a point: an x, a y and a value. Nothing for any other
/// table. Throws if the columns' names say that they are points, and yet they make no grid.
std::optional<TableGrid> grid_of_points(const Columns& columns, const ReadOptions& options,
                                        DecodedImage& reading);

}  // namespace cleave
