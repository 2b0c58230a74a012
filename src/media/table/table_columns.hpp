#pragma once

#include <functional>

#include "media/decoded_image.hpp"
#include "media/table/table_cell.hpp"
#include "media/table/table_dates.hpp"
#include "media/table/table_heading.hpp"

namespace cleave {

/// All the cells below a table's heading, including those of any index column.
struct Columns {
    /// Counts the kinds of cell in one column, and remembers the first text for error messages.
    struct CellCounts {
        std::size_t numbers = 0, texts = 0, empties = 0;
        std::size_t first_text_line = 0;
        std::string first_text;
    };

    Strings names;
    std::vector<CellCounts> cell_counts;
    std::vector<double> cells;  ///< Stored row by row. A cell without a number is NaN.
    std::size_t rows = 0;
    std::size_t gaps = 0;         ///< The number of places where empty rows were skipped.
    std::size_t total_line = 0;   ///< The line of a final totals row that was skipped, or 0.
    std::size_t header_line = 0;  ///< The line of the header, or 0 if there is none.
    std::size_t first_line = 0;

    double at(std::size_t row, std::size_t column) const { return cells[row * names.size() + column]; }
    std::vector<double> values_of(std::size_t column) const;

    bool holds_labels(std::size_t column) const {
        return cell_counts[column].texts > cell_counts[column].numbers;
    }
    bool holds_numbers(std::size_t column) const {
        return cell_counts[column].numbers > 0 && !holds_labels(column);
    }

    /// Returns whether the column holds dates written as YYYYMM or YYYYMMDD, optionally followed by hours,
    /// minutes and seconds.
    bool holds_compact_dates(std::size_t column) const;

    /// Returns whether the column never decreases, or never increases.
    bool is_monotonic(std::size_t column) const;

    /// Throws an Error that names the line if the column contains any text.
    void refuse_text(std::size_t column) const;
};

/// A parsed table. It holds the numbers, and borrows the text that they came from.
struct Table {
    /// Throws if the rows differ in length.
    Table(std::string_view whole_text, Dialect found_dialect, const Heading& heading);

    std::string_view text;
    Dialect dialect;
    Columns columns;

    /// Calls `visit` with the text of each cell in a column. Only numbers are stored, so this parses the text
    /// again. Rows count from 0.
    void for_each_cell(std::size_t column,
                       const std::function<void(std::size_t row, const std::string& text)>& visit) const;

    /// Returns a cell's location for a message, such as "line 2, column 1 (date): '1/2/24'".
    std::string place_of(std::size_t row, std::size_t column) const;

    /// Parses a cell as read_date does, but also accepts a compact date that was written as a float.
    std::optional<WrittenDate> date_in(const std::string& cell) const;

    /// Returns the form of the dates at the top of a column. Returns nothing unless most of those cells are
    /// dates or times.
    std::optional<WrittenDate::Form> form_of_dates(std::size_t column) const;

private:
    std::vector<TableRow> sample_;
};

/// Returns whether a column name is one of `words`. A unit or a number may follow the word, as in "Time (s)".
bool is_called(const std::string& name, std::string_view words);
bool is_date_name(const std::string& name);
bool is_index_name(const std::string& name);

/// Returns whether two names differ only by a number. Such columns (V1, V2, V3) form a grid, so none of them
/// is an index.
bool are_alike(std::string_view one, std::string_view other);

/// Returns the columns that hold values, rather than an index, dates or labels. It adds a note for the
/// columns that it skips, and throws if a value column contains text.
std::vector<std::size_t> choose_columns(const Columns& columns, const ReadOptions& options,
                                        DecodedImage& decoded);

}  // namespace cleave
