#pragma once

#include "media/reading.hpp"
#include "media/table_heading.hpp"

namespace cleave {

/// Every cell below a table's heading, before anything is known to be an index.
struct Columns {
    struct Tally {
        std::size_t numbers = 0, texts = 0, empties = 0;
        std::size_t first_text_line = 0;
        std::string first_text;
    };

    Names names;
    std::vector<Tally> tallies;
    std::vector<double> cells;  ///< row by row; NaN where there is no number
    std::size_t rows = 0;
    std::size_t gaps = 0;        ///< places between rows where empty ones were left out
    std::size_t total_line = 0;  ///< a last row that sums up the others, and is left out

    double at(std::size_t row, std::size_t column) const { return cells[row * names.size() + column]; }
};

/// Refuses rows of unequal length.
Columns read_columns(std::string_view text, Dialect dialect, const Heading& heading);

/// The columns that are values: not the index, dates or labels. Notes what it leaves out, and throws for text
/// in what it keeps.
std::vector<std::size_t> choose_columns(const Columns& columns, const ReadOptions& options, Reading& reading);

}  // namespace cleave
