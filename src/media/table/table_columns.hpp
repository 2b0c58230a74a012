#pragma once

#include <functional>

#include "media/decoded_image.hpp"
#include "media/table/table_cell.hpp"
#include "media/table/table_dates.hpp"
#include "media/table/table_heading.hpp"

namespace cleave {

/// Every cell below a table's heading, before anything is known to be an index.
struct Columns {
    struct Tally {
        std::size_t numbers = 0, texts = 0, empties = 0;
        std::size_t first_text_line = 0;
        std::string first_text;
    };

    Strings names;
    std::vector<Tally> tallies;
    std::vector<double> cells;  ///< row by row; NaN where there is no number
    std::size_t rows = 0;
    std::size_t gaps = 0;         ///< places between rows where empty ones were left out
    std::size_t total_line = 0;   ///< a last row that sums up the others, and is left out
    std::size_t header_line = 0;  ///< 0 if there is none
    std::size_t first_line = 0;

    double at(std::size_t row, std::size_t column) const { return cells[row * names.size() + column]; }
    std::vector<double> values_of(std::size_t column) const;

    bool holds_labels(std::size_t column) const { return tallies[column].texts > tallies[column].numbers; }
    bool holds_numbers(std::size_t column) const {
        return tallies[column].numbers > 0 && !holds_labels(column);
    }

    /// YYYYMM, or YYYYMMDD, perhaps with hours, minutes and seconds after it.
    bool holds_compact_dates(std::size_t column) const;

    /// Whether it never falls, or never rises.
    bool is_monotonic(std::size_t column) const;

    /// Throws, with the line, if the column has any.
    void refuse_text(std::size_t column) const;
};

/// A table's numbers, with the text that they came from, which it borrows.
struct Table {
    /// Refuses rows of unequal length.
    Table(std::string_view whole_text, Dialect found_dialect, const Heading& heading);

    std::string_view text;
    Dialect dialect;
    Columns columns;

    /// Reads the text again, as only numbers are kept. Rows count from 0.
    void for_each_cell(std::size_t column,
                       const std::function<void(std::size_t row, const std::string& text)>& visit) const;

    /// As "line 2, column 1 (date): '1/2/24'".
    std::string place_of(std::size_t row, std::size_t column) const;

    /// As read_date, for a cell of this table.
    std::optional<WrittenDate> date_in(const std::string& cell) const;

    /// How a column's first dates are written. Nothing unless most of its first cells are dates or times.
    std::optional<WrittenDate::Form> form_of_dates(std::size_t column) const;

private:
    std::vector<TableRow> sample_;
};

/// Whether the name is one of those words, perhaps with a unit or a number after it: "Time (s)".
bool is_called(const std::string& name, std::string_view words);
bool is_date_name(const std::string& name);
bool is_index_name(const std::string& name);

/// V1, V2, V3 are the columns of a grid, and none of them is special.
bool are_alike(std::string_view one, std::string_view other);

/// The columns that are values: not the index, dates or labels. Notes what it leaves out, and throws for text
/// in what it keeps.
std::vector<std::size_t> choose_columns(const Columns& columns, const ReadOptions& options,
                                        DecodedImage& reading);

}  // namespace cleave
