#pragma once

#include <csv.h>

#include <string_view>

#include "core/strings.hpp"

namespace cleave {

/// One row of a table, split into cells.
struct TableRow {
    std::size_t line = 0;   ///< The line where the row starts, counting from 1.
    std::string_view text;  ///< The original text of that line.
    Strings cells;
    bool follows_gap = false;  ///< True if an empty row came just before this one.

    /// Returns the number of cells up to the last one that is not empty.
    std::size_t filled() const;
};

/// Splits text into rows of cells with libcsv. It skips comments and empty rows.
class TableRows {
public:
    /// The reader borrows the text. A space as the separator means any run of spaces and tabs.
    TableRows(std::string_view text, char separator);
    ~TableRows() { csv_free(&parser_); }
    TableRows(const TableRows&) = delete;
    TableRows& operator=(const TableRows&) = delete;

    /// Returns the next row, or null at the end. The row is valid until the next call.
    const TableRow* next();

    bool is_at_end() const { return trimmed(rest_).empty(); }

    /// Returns the most recent comment, without its comment marker. NumPy writes its header as a comment.
    const TableRow& last_comment() const { return comment_; }

private:
    std::string_view take_line();
    void split(std::string_view line);

    std::string_view rest_;
    char separator_;
    csv_parser parser_{};
    std::size_t line_ = 0;
    TableRow row_, comment_;
    bool is_row_complete_ = true;
};

}  // namespace cleave
