#include "media/table/table_dialect.hpp"

#include <algorithm>
#include <map>
#include <span>

#include "core/error.hpp"
#include "media/table/table_cell.hpp"
#include "media/table/table_dates.hpp"

namespace cleave {
namespace {

/// How well a separator splits the rows that are surely past any title: the share of cells that are not
/// text, or nothing if most rows stay whole.
std::optional<double> fitness(std::string_view text, char separator) {
    std::vector<TableRow> rows;
    try {
        rows = first_rows(text, separator);
    } catch (const Error&) {
        return std::nullopt;  // quotes pair up differently with the wrong separator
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
        return text.find(separator) != std::string_view::npos ? fitness(text, separator) : std::nullopt;
    };
    const auto spaces = fit(' ');
    // Blanks that only align columns may be a mix of tabs and spaces.
    if (const auto tabs = fit('\t'); tabs && (*tabs > 0 || !spaces) && !fit(';') && fit(',') <= tabs)
        return '\t';
    for (const char separator : {';', '|'})
        if (fit(separator)) return separator;
    const bool has_bare_decimal_commas = decimal == ',' && text.find('"') == std::string_view::npos;
    const auto commas = has_bare_decimal_commas ? std::nullopt : fit(',');
    if (spaces > commas) return ' ';
    return has_bare_decimal_commas ? ';' : ',';
}

/// One name over rows like 1,5 is a title over two columns, or a header over one with decimal commas.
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

/// A number that can be read only one way.
struct Witness {
    char decimal;
    std::size_t line;
    std::string cell;
};

/// Dates and times such as 01.2020 and 10.30 lead the rows of a table with semicolons and decimal commas.
char agreed_decimal(const std::map<std::size_t, Witness>& columns, char separator) {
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

/// In each column, the first number that can be read only one way has a say.
char find_decimal(std::string_view text, char separator) {
    constexpr int rows_to_hear = 200;  // from the first that has such a number
    if (text.find_first_of(separator == ';' ? ".," : ",") == std::string_view::npos ||
        (separator == ',' && text.find('"') == std::string_view::npos))
        return '.';
    std::string comma_doubt, point_doubt;
    std::map<std::size_t, Witness> columns;
    TableRows rows(text, separator);
    for (int heard = 0; heard < rows_to_hear; heard += columns.empty() ? 0 : 1) {
        const TableRow* row = rows.next();
        if (row == nullptr) break;
        for (std::size_t i = 0; i < row->cells.size(); ++i) {
            const std::string& cell = row->cells[i];
            if (cell.find_first_of(".,") == std::string::npos || columns.contains(i)) continue;
            if (separator == ';' && i == 0 && is_month_and_year(cell)) continue;
            const bool by_point = read_cell(cell, '.').is_number(),
                       by_comma = read_cell(cell, ',').is_number();
            if (by_point != by_comma) columns.emplace(i, Witness{by_point ? '.' : ',', row->line, cell});
            std::string& doubt = cell.find(',') != std::string::npos ? comma_doubt : point_doubt;
            if (by_point && doubt.empty()) doubt = fmt::format("line {}: in '{}'", row->line, cell);
        }
    }
    if (!columns.empty()) return agreed_decimal(columns, separator);
    if (separator == ';' && !comma_doubt.empty()) return ',';  // which is why it has semicolons
    if (separator == ';' && !point_doubt.empty())
        throw Error(
            "{} the point may mark decimals or thousands; say --decimal point for decimals, or --decimal "
            "comma "
            "for thousands",
            point_doubt);
    if (comma_doubt.empty()) return '.';
    throw Error(
        "{} the comma may mark decimals or thousands; say which with --decimal comma or --decimal point",
        comma_doubt);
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
        start = start.substr(0, start.find_last_of("\r\n"));  // whole lines, if any
    const char separator = find_separator(start, decimal);
    if (decimal) return {separator, *decimal};
    if (separator == ',') refuse_ambiguous_commas(text);
    return {separator, find_decimal(text, separator)};
}

}  // namespace cleave
