#pragma once

#include <optional>

#include "language/pass.hpp"
#include "language/typed/module.hpp"

// A stage can be rewritten to compute several rows in one call. What does not depend on the row, such as a
// loop's counter, a weight or a function of x, is then computed once for all of them. And the rows' sums do
// not wait for each other, so a processor can work on them together.
namespace cleave::lanes {

inline constexpr int max_rows_at_once = 4;

/// What a pass gains from several rows, and what it needs for them.
struct RowSharing {
    bool has_maths_of_column = false;  ///< otherwise the rows share only a loop
    std::size_t sums = 0;              ///< how many numbers each row carries through a loop

    /// Returns how many rows fit in the registers of a processor whose vectors hold that many floats.
    int rows_that_fit(int vector_width) const;
};

/// Returns nothing if several rows would gain nothing. The pass must be able to run in lanes, with that
/// weight.
std::optional<RowSharing> row_sharing_of(const typed::Module& module, const Pass& pass, std::size_t weight);

/// Returns the module with the pass's function rewritten. It then returns a struct with the members `row0`,
/// `row1` and so on, for the rows from y down. `row_sharing_of` must have an answer.
typed::Module with_several_rows(const typed::Module& module, const Pass& pass, int rows);

}  // namespace cleave::lanes
