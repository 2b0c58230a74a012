#include "media/table/table_rows.hpp"

#include <algorithm>

#include "core/error.hpp"
#include "core/image/image.hpp"
#include "media/table/table_cell.hpp"

namespace cleave {
namespace {

bool is_comment(std::string_view line, char separator) {
    if (!line.starts_with('#') && !line.starts_with('%') && !line.starts_with("//")) return false;
    // Excel's #N/A is a value, and a lone # names a column of row numbers.
    const std::string_view first = line.substr(0, line.find(separator));
    return read_cell(first, '.').is_text() && (first.size() > 1 || separator == ' ' || first == line);
}

}  // namespace

std::size_t TableRow::filled() const {
    return cells.rend() -
           std::find_if(cells.rbegin(), cells.rend(), [](const std::string& cell) { return !cell.empty(); });
}

TableRows::TableRows(std::string_view text, char separator) : rest_(text), separator_(separator) {
    csv_init(&parser_, 0);
    csv_set_delim(&parser_, separator);
    csv_set_blk_size(&parser_, 1 << 16);
}

std::string_view TableRows::take_line() {
    const std::string_view line(rest_.begin(),
                                std::ranges::find_if(rest_, [](char c) { return c == '\n' || c == '\r'; }));
    rest_.remove_prefix(line.size());
    rest_.remove_prefix(rest_.starts_with("\r\n") ? 2 : rest_.empty() ? 0 : 1);
    ++line_;
    return line;
}

void TableRows::split(std::string_view line) {
    const auto add_cell = [](void* data, std::size_t size, void* self) {
        auto& rows = *static_cast<TableRows*>(self);
        const std::string_view cell = size > 0 ? trimmed({static_cast<char*>(data), size}) : "";
        if ((rows.separator_ != ' ' || !cell.empty()) && rows.row_.cells.size() <= max_side)
            rows.row_.cells.emplace_back(cell);
    };
    const auto end_row = [](int /*terminator*/, void* self) {
        static_cast<TableRows*>(self)->is_row_complete_ = true;
    };
    std::string untabbed;
    if (separator_ == ' ' && line.find('\t') != std::string_view::npos) {
        std::ranges::replace(untabbed = line, '\t', ' ');
        line = untabbed;
    }
    is_row_complete_ = false;
    for (const std::string_view part : {line, std::string_view("\n")})
        if (csv_parse(&parser_, part.data(), part.size(), add_cell, end_row, this) != part.size())
            throw Error("line {}: {}", line_, csv_strerror(csv_error(&parser_)));
}

const TableRow* TableRows::next() {
    row_.follows_gap = false;
    while (!rest_.empty()) {
        row_.text = take_line();
        row_.line = line_;
        row_.cells.clear();
        const std::string_view content = trimmed(row_.text);
        if (is_comment(content, separator_)) {
            comment_ = {line_, content.substr(std::min(content.find_first_not_of("#%/"), content.size()))};
            continue;
        }
        if (!content.empty()) split(row_.text);
        while (!is_row_complete_ && !rest_.empty()) split(take_line());
        if (!is_row_complete_) throw Error("line {}: a quotation mark is never closed", row_.line);
        if (row_.cells.size() > max_side)
            throw Error("line {} is over the limit of {} cells", row_.line, max_side);
        // pandas writes a lone missing value as "", to distinguish it from an empty line.
        if (row_.filled() > 0 || (content == "\"\"" && separator_ != ' ')) return &row_;
        row_.follows_gap = true;
    }
    return nullptr;
}

}  // namespace cleave
