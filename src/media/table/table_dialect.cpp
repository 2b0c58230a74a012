#include "media/table/table_dialect.hpp"

#include <algorithm>
#include <map>
#include <span>

#include "core/error.hpp"
#include "media/table/table_cell.hpp"
#include "media/table/table_dates.hpp"

namespace cleave {
namespace {

/// Scores a separator by the fraction of cells that are not text. Only the second half of the sample counts,
/// since it is past any title. Returns nothing if the separator leaves most rows unsplit.
std::optional<double> separator_score(std::string_view text, char separator) {
    std::vector<TableRow> rows;
    try {
        rows = first_rows(text, separator);
    } catch (const Error&) {
        return std::nullopt;  // With the wrong separator, quotes may not pair up.
    }
    const auto body = std::span(rows).subspan(rows.size() / 2);
    std::size_t split = 0, cells = 0, values = 0;
    for (const TableRow& row : body) {
        split += row.cells.size() > 1 ? 1 : 0;
        for (const std::string& cell :
             std::span(row.cells).first(std::min<std::size_t>(row.cells.size(), 100))) {
            ++cells;
            values += !read_cell(cell, '.').is_text() || !read_cell(cell, ',').is_text() ? 1 : 0;
        }
    }
    if (split == 0 || 2 * split < body.size()) return std::nullopt;
    return static_cast<double>(values) / static_cast<double>(cells);
}

char find_separator(std::string_view text, std::optional<char> decimal) {
    const auto fit = [&](char separator) {
        return text.find(separator) != std::string_view::npos ? separator_score(text, separator)
                                                              : std::nullopt;
    };
    const auto spaces = fit(' ');
    // The whitespace that aligns columns may mix tabs and spaces.
    if (const auto tabs = fit('\t'); tabs && (*tabs > 0 || !spaces) && !fit(';') && fit(',') <= tabs)
        return '\t';
    for (const char separator : {';', '|'})
        if (fit(separator)) return separator;
    const bool has_bare_decimal_commas = decimal == ',' && text.find('"') == std::string_view::npos;
    const auto commas = has_bare_decimal_commas ? std::nullopt : fit(',');
    if (spaces > commas) return ' ';
    return has_bare_decimal_commas ? ';' : ',';
}

/// Throws if a single name is followed by rows like 1,5. That could be a title over two columns, or a header
/// over one column with decimal commas.
void refuse_ambiguous_commas(std::string_view text) {
    const auto rows = first_rows(text, ',');
    if (rows.size() < 2 || rows[0].cells.size() != 1 || !read_cell(rows[0].cells[0], '.').is_text()) return;
    const auto is_one_number = [](const TableRow& row) {
        return !read_cell(row.text, ',').is_text() && row.text.find('.') == std::string_view::npos;
    };
    const auto pair = std::ranges::find(rows, std::size_t{2}, &TableRow::filled);
    if (pair == rows.end() || !std::all_of(rows.begin() + 1, rows.end(), is_one_number)) return;
    throw Error("line {}: '{}' may be one number or two; say which with --decimal comma or --decimal point",
                pair->line, pair->text.substr(0, 40));
}

/// A cell that is a number with only one of the two decimal marks, and so shows which mark the table uses.
struct DecimalEvidence {
    char decimal;
    std::size_t line;
    std::string cell;
};

/// Returns the decimal mark that the columns agree on, or throws. As an exception, a table with semicolons
/// and decimal commas may start its rows with dates or times such as 01.2020 and 10.30.
char agreed_decimal(const std::map<std::size_t, DecimalEvidence>& columns, char separator) {
    const auto decimal_of = [](const auto& column) { return column.second.decimal; };
    const auto point = std::ranges::find(columns, '.', decimal_of),
               comma = std::ranges::find(columns, ',', decimal_of);
    if (point == columns.end() || comma == columns.end()) return columns.begin()->second.decimal;
    if (separator == ';' && std::ranges::find(comma, columns.end(), '.', decimal_of) == columns.end())
        return ',';
    throw Error(
        "'{}' in line {} has a decimal point, and '{}' in line {} a comma; say which marks the values with "
        "--decimal point or --decimal comma",
        point->second.cell, point->second.line, comma->second.cell, comma->second.line);
}

/// Detects the decimal mark from the first unambiguous number in each column.
char find_decimal(std::string_view text, char separator) {
    constexpr int rows_to_check = 200;  // Counted from the first row that has such a number.
    if (text.find_first_of(separator == ';' ? ".," : ",") == std::string_view::npos ||
        (separator == ',' && text.find('"') == std::string_view::npos))
        return '.';
    std::string ambiguous_comma, ambiguous_point;
    std::map<std::size_t, DecimalEvidence> columns;
    TableRows rows(text, separator);
    for (int checked = 0; checked < rows_to_check; checked += columns.empty() ? 0 : 1) {
        const TableRow* row = rows.next();
        if (row == nullptr) break;
        for (std::size_t i = 0; i < row->cells.size(); ++i) {
            const std::string& cell = row->cells[i];
            if (cell.find_first_of(".,") == std::string::npos || columns.contains(i)) continue;
            if (separator == ';' && i == 0 && is_month_and_year(cell)) continue;
            const bool by_point = read_cell(cell, '.').is_number(),
                       by_comma = read_cell(cell, ',').is_number();
            if (by_point != by_comma)
                columns.emplace(i, DecimalEvidence{by_point ? '.' : ',', row->line, cell});
            std::string& ambiguity = cell.find(',') != std::string::npos ? ambiguous_comma : ambiguous_point;
            if (by_point && ambiguity.empty()) ambiguity = fmt::format("line {}: in '{}'", row->line, cell);
        }
    }
    if (!columns.empty()) return agreed_decimal(columns, separator);
    // Decimal commas are the reason to use semicolons.
    if (separator == ';' && !ambiguous_comma.empty()) return ',';
    if (separator == ';' && !ambiguous_point.empty())
        throw Error(
            "{} the point may mark decimals or thousands; say --decimal point for decimals, or --decimal "
            "comma "
            "for thousands",
            ambiguous_point);
    if (ambiguous_comma.empty()) return '.';
    throw Error(
        "{} the comma may mark decimals or thousands; say which with --decimal comma or --decimal point",
        ambiguous_comma);
}

}  // namespace

std::vector<TableRow> first_rows(std::string_view text, char separator, std::size_t after) {
    constexpr std::size_t fewest_rows = 4, most_rows = 200, most_cells = 100'000;
    std::vector<TableRow> sample;
    TableRows rows(text, separator);
    for (std::size_t cells = 0; sample.size() < (cells < most_cells ? most_rows : fewest_rows);) {
        const TableRow* row = rows.next();
        if (row == nullptr) break;
        if (row->line > after) cells += sample.emplace_back(*row).cells.size();
    }
    return sample;
}

Dialect find_dialect(std::string_view text, std::optional<char> decimal) {
    constexpr std::size_t enough_bytes = 1 << 20;
    std::string_view start = text.substr(0, enough_bytes);
    if (start.size() < text.size())
        start = start.substr(0, start.find_last_of("\r\n"));  // Drops the partial last line.
    const char separator = find_separator(start, decimal);
    if (decimal) return {separator, *decimal};
    if (separator == ',') refuse_ambiguous_commas(text);
    return {separator, find_decimal(text, separator)};
}

}  // namespace cleave
