#pragma once

#include "compiler/graph/graph.hpp"
#include "compiler/schedule/plan_options.hpp"

namespace cleave {

/// Returns whether a result is large enough to be worth reading a band at a time. One channel is not.
inline bool is_read_in_bands(const Node& result) {
    return is_colour(result.format) && result.size.area() > large_picture_pixels;
}

/// Gives a large result a buffer of only one band of rows, if its launch can compute any rows by themselves.
/// The plan must then be run by ResultBands.
void plan_result_in_bands(Plan& plan, int compute_units);

}  // namespace cleave
