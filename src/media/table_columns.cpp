#include "media/table_columns.hpp"

#include <algorithm>
#include <array>
#include <chrono>
#include <cmath>
#include <numeric>

#include "core/error.hpp"
#include "media/choice.hpp"
#include "media/table_cell.hpp"

namespace cleave {
namespace {

constexpr std::array<std::string_view, 14> date_words{"date",  "datetime", "timestamp", "time",  "year",
                                                      "month", "week",     "day",       "datum", "jahr",
                                                      "epoch", "dates",    "years",     "yr"};
constexpr std::array<std::string_view, 9> index_words{"index", "idx", "id", "row", "unnamed",
                                                      "no",    "nr",  "n",  "t"};
constexpr std::array<std::string_view, 6> total_words{"total", "totals", "grand total",
                                                      "sum",   "mean",   "average"};

/// Whether the name is one of those words, perhaps with a unit or a number after it: "Time (s)".
template <typename Words>
bool is_called(const std::string& name, const Words& words) {
    const std::string lower = lower_case(name);
    return std::ranges::count(words,
                              trimmed(std::string_view(lower).substr(0, lower.find_first_of("([:.")))) > 0;
}

/// YYYYMM, or YYYYMMDD, perhaps with hours, minutes and seconds after it.
bool is_compact_date(double value) {
    if (value >= 1900'00 && value < 2100'00 && value == std::floor(value)) value = 100 * value + 1;
    if (!(value >= 1e7 && value < 1e14) || value != std::floor(value)) return false;
    auto all_digits = static_cast<std::int64_t>(value);
    while (all_digits >= 100'000'000) all_digits /= 100;
    const auto digits = static_cast<int>(all_digits);
    const auto date = std::chrono::year(digits / 10000) / (digits / 100 % 100) / (digits % 100);
    return digits >= 1600'00'00 && digits < 2200'00'00 && date.ok();
}

bool holds_compact_dates(const Columns& columns, std::size_t column) {
    for (std::size_t row = 0; row < columns.rows; ++row)
        if (const double value = columns.at(row, column); !std::isnan(value) && !is_compact_date(value))
            return false;
    return columns.tallies[column].numbers > 0;
}

template <typename Test>
bool all_steps(const Columns& columns, std::size_t column, const Test& test) {
    for (std::size_t row = 1; row < columns.rows; ++row)
        if (!test(columns.at(row, column) - columns.at(row - 1, column))) return false;
    return true;
}

/// V1, V2, V3 are the columns of a grid, and none of them is special.
bool are_alike(std::string_view one, std::string_view other) {
    const auto stem = [](std::string_view name) { return name.substr(0, name.find_first_of("-0123456789")); };
    return stem(one) == stem(other);
}

/// Whether the first of the `candidates` only numbers the rows.
bool starts_with_index(const Columns& columns, const std::vector<std::size_t>& candidates) {
    if (candidates.size() < 2 || candidates[0] != 0) return false;
    const std::string &name = columns.names[0], &next = columns.names[candidates[1]];
    if (name.empty() ? !next.empty() : name == "#" || is_called(name, index_words)) return true;
    if (!name.empty() && read_cell(name, '.').is_text() && read_cell(next, '.').is_number()) return true;
    if (columns.rows < 3) return false;
    const bool is_ordered = all_steps(columns, 0, [](double step) { return step > 0; }) ||
                            all_steps(columns, 0, [](double step) { return step < 0; });
    if (candidates.size() == 2) return is_ordered;  // x and y
    const double first_step = columns.at(1, 0) - columns.at(0, 0);
    return is_ordered && !are_alike(name, next) &&
           all_steps(columns, 0, [&](double step) { return std::abs(step / first_step - 1) < 1e-3; });
}

void refuse_text(const Columns& columns, std::size_t column) {
    const Columns::Tally& tally = columns.tallies[column];
    if (tally.texts > 0)
        throw Error("line {}, column {}: '{}' is not a number", tally.first_text_line,
                    numbered_name(columns.names, column), tally.first_text);
}

/// Takes out of `kept` those that `test` picks, and says so.
template <typename Test>
void leave_out(std::vector<std::size_t>& kept, const Columns& columns, std::string_view what,
               Reading& reading, const Test& test) {
    const auto first = std::ranges::find_if(kept, test);
    if (first == kept.end()) return;
    const std::string name = numbered_name(columns.names, *first);
    const std::size_t more = std::erase_if(kept, test) - 1;
    reading.note(
        fmt::format("took column {}{} as {}", name, more > 0 ? fmt::format(" and {} more", more) : "", what));
}

}  // namespace

Columns read_columns(std::string_view text, Dialect dialect, const Heading& heading) {
    const std::size_t count = heading.names.size();
    Columns columns{heading.names, std::vector<Columns::Tally>(count)};
    TableRows rows(text, dialect.separator);
    while (const TableRow* row = rows.next()) {
        if (row->line < heading.first_line) continue;
        if (columns.rows > 0 && rows.is_at_end() && is_called(row->cells[0], total_words)) {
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
            Columns::Tally& tally = columns.tallies[i];
            tally.numbers += cell.is_number() ? 1 : 0;
            tally.empties += cell.kind == Cell::Kind::Empty ? 1 : 0;
            if (cell.is_text() && tally.texts++ == 0) {
                tally.first_text_line = row->line;
                tally.first_text = row->cells[i].substr(0, 40);
            }
        }
    }
    return columns;
}

std::vector<std::size_t> choose_columns(const Columns& columns, const ReadOptions& options,
                                        Reading& reading) {
    if (!options.column.empty()) {
        const std::size_t chosen = choose(columns.names, options.column, "column");
        refuse_text(columns, chosen);
        return {chosen};
    }
    // Margins: the empty columns that a spreadsheet leaves at either side.
    const auto is_margin = [&](std::size_t i) {
        return columns.names[i].empty() && columns.tallies[i].empties == columns.rows;
    };
    std::size_t first = 0, end = columns.names.size();
    while (end > 1 && is_margin(end - 1)) --end;
    while (first + 1 < end && is_margin(first)) ++first;
    std::vector<std::size_t> kept(end - first);
    std::iota(kept.begin(), kept.end(), first);

    const bool guesses = options.index.empty();
    if (!guesses && options.index != "none") {
        const std::size_t index = choose(columns.names, options.index, "column");
        leave_out(kept, columns, "the index", reading, [&](std::size_t i) { return i == index; });
    }
    leave_out(kept, columns, "labels or dates", reading,
              [&](std::size_t i) { return columns.tallies[i].texts > columns.tallies[i].numbers; });
    if (options.index != "none") {
        leave_out(kept, columns, "dates", reading,
                  [&](std::size_t i) { return holds_compact_dates(columns, i); });
        // A lone column called "time" is a measurement.
        const auto is_dated = [&](std::size_t i) { return is_called(columns.names[i], date_words); };
        if (!std::ranges::all_of(kept, is_dated))
            leave_out(kept, columns, "dates or times", reading, is_dated);
    }
    if (guesses && starts_with_index(columns, kept))
        leave_out(kept, columns, "the index", reading, [](std::size_t i) { return i == 0; });
    if (kept.empty()) {
        const Columns::Tally& last = columns.tallies[end - 1];
        throw Error("it has no column of numbers, only labels, dates or an index{}",
                    last.texts > 0
                        ? fmt::format("; line {} ends in '{}'", last.first_text_line, last.first_text)
                        : "");
    }
    for (const std::size_t column : kept) refuse_text(columns, column);
    return kept;
}

}  // namespace cleave
