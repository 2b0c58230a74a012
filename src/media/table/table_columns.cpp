#include "media/table/table_columns.hpp"

#include <algorithm>
#include <chrono>
#include <cmath>
#include <numeric>

#include "core/error.hpp"
#include "media/selection.hpp"

namespace cleave {
namespace {

bool is_compact_date(double value) {
    if (value >= 1900'00 && value < 2100'00 && value == std::floor(value)) value = 100 * value + 1;
    if (!(value >= 1e7 && value < 1e14) || value != std::floor(value)) return false;
    auto all_digits = static_cast<std::int64_t>(value);
    while (all_digits >= 100'000'000) all_digits /= 100;
    const auto digits = static_cast<int>(all_digits);
    const auto date = std::chrono::year(digits / 10000) / (digits / 100 % 100) / (digits % 100);
    return digits >= 1600'00'00 && digits < 2200'00'00 && date.ok();
}

template <typename Test>
bool all_steps(const Columns& columns, std::size_t column, const Test& test) {
    for (std::size_t row = 1; row < columns.rows; ++row)
        if (!test(columns.at(row, column) - columns.at(row - 1, column))) return false;
    return true;
}

/// Returns whether the first of the `candidates` is only an index for the rows.
bool starts_with_index(const Columns& columns, const std::vector<std::size_t>& candidates) {
    if (candidates.size() < 2 || candidates[0] != 0) return false;
    const std::string &name = columns.names[0], &next = columns.names[candidates[1]];
    if (name.empty() ? !next.empty() : is_index_name(name)) return true;
    if (!name.empty() && read_cell(name, '.').is_text() && read_cell(next, '.').is_number()) return true;
    if (columns.rows < 3) return false;
    const bool is_ordered = all_steps(columns, 0, [](double step) { return step > 0; }) ||
                            all_steps(columns, 0, [](double step) { return step < 0; });
    if (candidates.size() == 2) return is_ordered;  // Two columns are x and y.
    const double first_step = columns.at(1, 0) - columns.at(0, 0);
    return is_ordered && !are_alike(name, next) &&
           all_steps(columns, 0, [&](double step) { return std::abs(step / first_step - 1) < 1e-3; });
}

/// Removes the columns that match `test` from `kept`, and adds a note about them.
template <typename Test>
void leave_out(std::vector<std::size_t>& kept, const Columns& columns, std::string_view what,
               DecodedImage& decoded, const Test& test) {
    const auto first = std::ranges::find_if(kept, test);
    if (first == kept.end()) return;
    const std::string name = number_and_name(columns.names, *first);
    const std::size_t more = std::erase_if(kept, test) - 1;
    decoded.note(
        fmt::format("took column {}{} as {}", name, more > 0 ? fmt::format(" and {} more", more) : "", what));
}

bool is_total(const TableRow& row) {
    return is_called(row.cells[0], "total totals sum mean average") ||
           lower_case(row.cells[0]) == "grand total";
}

Columns read_columns(std::string_view text, Dialect dialect, const Heading& heading) {
    const std::size_t count = heading.names.size();
    Columns columns{.names = heading.names,
                    .cell_counts = std::vector<Columns::CellCounts>(count),
                    .header_line = heading.header_line,
                    .first_line = heading.first_line};
    TableRows rows(text, dialect.separator);
    while (const TableRow* row = rows.next()) {
        if (row->line < heading.first_line) continue;
        if (columns.rows > 0 && rows.is_at_end() && is_total(*row)) {
            columns.total_line = row->line;
            break;
        }
        if (row->cells.size() < heading.least_cells || row->filled() > count)
            throw Error("line {} has {} cell(s), but the table has {} column(s)", row->line,
                        row->cells.size(), heading.least_cells);
        if (columns.rows == max_side || columns.cells.size() + count > max_pixels)
            throw Error("it is over the limit of {} rows and {} cells", max_side, max_pixels);
        columns.gaps += columns.rows++ > 0 && row->follows_gap ? 1 : 0;
        for (std::size_t i = 0; i < count; ++i) {
            const Cell cell =
                read_cell(i < row->cells.size() ? std::string_view(row->cells[i]) : "", dialect.decimal);
            columns.cells.push_back(cell.value);
            Columns::CellCounts& counts = columns.cell_counts[i];
            counts.numbers += cell.is_number() ? 1 : 0;
            counts.empties += cell.kind == Cell::Kind::Empty ? 1 : 0;
            if (cell.is_text() && counts.texts++ == 0) {
                counts.first_text_line = row->line;
                counts.first_text = row->cells[i].substr(0, 40);
            }
        }
    }
    return columns;
}

}  // namespace

bool is_called(const std::string& name, std::string_view words) {
    const std::string lower = lower_case(name);
    const std::string_view word = trimmed(std::string_view(lower).substr(0, lower.find_first_of("([:.")));
    return word.find(' ') == std::string_view::npos && is_in_word_list(word, words);
}

bool is_date_name(const std::string& name) {
    return is_called(name,
                     "date dates datetime timestamp epoch time year years yr quarter month week day doy hour "
                     "minute datum jahr monat zeit");
}

bool is_index_name(const std::string& name) {
    return name == "#" || is_called(name, "index idx id row unnamed no nr n t");
}

bool are_alike(std::string_view one, std::string_view other) {
    const auto stem = [](std::string_view name) { return name.substr(0, name.find_first_of("-0123456789")); };
    return stem(one) == stem(other);
}

std::vector<double> Columns::values_of(std::size_t column) const {
    std::vector<double> values(rows);
    for (std::size_t row = 0; row < rows; ++row) values[row] = at(row, column);
    return values;
}

bool Columns::holds_compact_dates(std::size_t column) const {
    for (std::size_t row = 0; row < rows; ++row)
        if (const double value = at(row, column); !std::isnan(value) && !is_compact_date(value)) return false;
    return cell_counts[column].numbers > 0;
}

bool Columns::is_monotonic(std::size_t column) const {
    return all_steps(*this, column, [](double step) { return !(step < 0); }) ||
           all_steps(*this, column, [](double step) { return !(step > 0); });
}

void Columns::refuse_text(std::size_t column) const {
    const CellCounts& counts = cell_counts[column];
    if (counts.texts == 0) return;
    const bool may_be_header = header_line == 0 && counts.first_text_line == first_line;
    throw Error(
        "line {}, column {}: '{}' is not a number{}", counts.first_text_line, number_and_name(names, column),
        counts.first_text,
        may_be_header ? fmt::format("; if that line names the columns, say --header {}", first_line) : "");
}

Table::Table(std::string_view whole_text, Dialect found_dialect, const Heading& heading)
    : text(whole_text),
      dialect(found_dialect),
      columns(read_columns(text, dialect, heading)),
      sample_(first_rows(text, dialect.separator, heading.first_line - 1)) {
    sample_.resize(std::min(sample_.size(), columns.rows));
}

void Table::for_each_cell(std::size_t column,
                          const std::function<void(std::size_t row, const std::string& text)>& visit) const {
    const std::string none;
    TableRows rows(text, dialect.separator);
    for (std::size_t i = 0; i < columns.rows;)
        if (const TableRow& row = *rows.next(); row.line >= columns.first_line)
            visit(i++, column < row.cells.size() ? row.cells[column] : none);
}

std::string Table::place_of(std::size_t row, std::size_t column) const {
    TableRows rows(text, dialect.separator);
    const TableRow* found = rows.next();
    while (found->line < columns.first_line || row-- > 0) found = rows.next();
    return fmt::format("line {}, column {}: '{}'", found->line, number_and_name(columns.names, column),
                       column < found->cells.size() ? found->cells[column].substr(0, 40) : "");
}

std::optional<WrittenDate> Table::date_in(const std::string& cell) const {
    if (auto date = read_date(cell)) return date;
    // NumPy and pandas write a date such as 20240131 as a float when the other columns are floats.
    const double value = read_cell(cell, dialect.decimal).value;
    return is_compact_date(value) ? read_date(fmt::format("{:.0f}", value)) : std::nullopt;
}

std::optional<WrittenDate::Form> Table::form_of_dates(std::size_t column) const {
    const auto has_month_and_year = [&](const TableRow& row) {
        return column < row.cells.size() && is_month_and_year(row.cells[column]);
    };
    if (!columns.holds_labels(column) && !columns.holds_compact_dates(column) &&
        !(dialect.separator == ';' && column == 0 && std::ranges::all_of(sample_, has_month_and_year)))
        return std::nullopt;
    std::optional<WrittenDate::Form> form;
    int excess = 0;
    for (const TableRow& row : sample_) {
        if (column >= row.cells.size() || row.cells[column].empty()) continue;
        const auto date = date_in(row.cells[column]);
        const bool exists = date && (date->form == WrittenDate::Form::Ambiguous || midnight_of(*date, {}));
        if (exists && !form) form = date->form;
        excess += exists ? 1 : -1;
    }
    return excess > 0 ? form : std::nullopt;
}

std::vector<std::size_t> choose_columns(const Columns& columns, const ReadOptions& options,
                                        DecodedImage& decoded) {
    const bool guesses = options.index.empty();
    const std::size_t index = guesses || options.index == "none"
                                  ? columns.names.size()
                                  : index_of_choice(columns.names, options.index, "column");
    if (!options.column.empty()) {
        const std::size_t chosen = index_of_choice(columns.names, options.column, "column");
        columns.refuse_text(chosen);
        return {chosen};
    }
    // Spreadsheets can leave empty columns at either side of a table.
    const auto is_margin = [&](std::size_t i) {
        return columns.names[i].empty() && columns.cell_counts[i].empties == columns.rows;
    };
    std::size_t first = 0, end = columns.names.size();
    while (end > 1 && is_margin(end - 1)) --end;
    while (first + 1 < end && is_margin(first)) ++first;
    std::vector<std::size_t> kept(end - first);
    std::iota(kept.begin(), kept.end(), first);

    leave_out(kept, columns, "the index", decoded, [&](std::size_t i) { return i == index; });
    leave_out(kept, columns, "labels or dates", decoded,
              [&](std::size_t i) { return columns.holds_labels(i); });
    if (options.index != "none") {
        leave_out(kept, columns, "dates", decoded,
                  [&](std::size_t i) { return columns.holds_compact_dates(i); });
        // If a column called "time" is the only one, it is a measurement.
        const auto is_dated = [&](std::size_t i) { return is_date_name(columns.names[i]); };
        if (!std::ranges::all_of(kept, is_dated))
            leave_out(kept, columns, "dates or times", decoded, is_dated);
    }
    if (guesses && starts_with_index(columns, kept))
        leave_out(kept, columns, "the index", decoded, [](std::size_t i) { return i == 0; });
    if (kept.empty()) {
        const Columns::CellCounts& last = columns.cell_counts[end - 1];
        throw Error("it has no column of numbers, only labels, dates or an index{}",
                    last.texts > 0
                        ? fmt::format("; line {} ends in '{}'", last.first_text_line, last.first_text)
                        : "");
    }
    for (const std::size_t column : kept) columns.refuse_text(column);
    return kept;
}

}  // namespace cleave
