#pragma once

#include <csv.h>

#include <string_view>

#include "core/strings.hpp"

namespace cleave {

struct TableRow {
    std::size_t line = 0;   ///< where it begins, from 1
    std::string_view text;  ///< that line as written
    Strings cells;
    bool follows_gap = false;  ///< an empty row came just before it

    /// The cells up to the last that is not empty.
    std::size_t filled() const;
};

/// Splits text into rows of cells with libcsv, leaving out comments and empty rows.
class TableRows {
public:
    /// Borrows the text. A space as the separator stands for any run of blanks.
    TableRows(std::string_view text, char separator);
    ~TableRows() { csv_free(&parser_); }
    TableRows(const TableRows&) = delete;
    TableRows& operator=(const TableRows&) = delete;

    /// Valid until the next call; null at the end.
    const TableRow* next();

    bool is_at_end() const { return trimmed(rest_).empty(); }

    /// The last comment so far, without its mark. NumPy writes its header as one.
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
