#include "media/table/table_heading.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <span>

#include "core/error.hpp"
#include "media/table/table_cell.hpp"
#include "media/table/table_dates.hpp"

namespace cleave {
namespace {

using RowSpan = std::span<const TableRow>;

bool begins_with_date(const TableRow& row) {
    return row.cells[0].find_first_of("0123456789") == 0 || read_date(row.cells[0]);
}

std::size_t count_names(const TableRow& row) {
    return row.cells.size() - std::ranges::count(row.cells, "");
}

/// Decides whether a row holds values or a header. It compares the row with the second half of the sample,
/// which is assumed to be values.
class RowClassifier {
public:
    RowClassifier(RowSpan rows, char decimal) : decimal_(decimal) {
        const RowSpan body = rows.subspan(rows.size() / 2);
        std::vector<int> excess_text;
        for (const TableRow& row : body) {
            excess_text.resize(std::max(excess_text.size(), row.cells.size()));
            for (std::size_t i = 0; i < row.cells.size(); ++i)
                excess_text[i] += cell(row, i).is_text() ? 1 : cell(row, i).is_number() ? -1 : 0;
        }
        for (const int excess : excess_text) holds_labels_.push_back(excess > 0);
    }

    Cell cell(const TableRow& row, std::size_t i) const {
        return read_cell(i < row.cells.size() ? row.cells[i] : "", decimal_);
    }

    bool has_text(const TableRow& row) const {
        return std::ranges::any_of(
            row.cells, [&](const std::string& text) { return read_cell(text, decimal_).is_text(); });
    }

    /// Returns whether the row holds values, with text only in the columns where later rows have text.
    bool is_values(const TableRow& row) const {
        const auto is_unit = [](const std::string& text) { return text.empty() || text == "-"; };
        if (row.cells.size() > 1 && row.cells[0].empty() && std::ranges::all_of(row.cells, is_unit))
            return false;
        bool has_value = false;
        for (std::size_t i = 0; i < row.cells.size(); ++i) {
            if (holds_labels(i)) continue;
            if (cell(row, i).is_text()) return false;
            has_value = has_value || !row.cells[i].empty();
        }
        // A row without any value is either a title padded with separators, or a date whose values are
        // missing.
        return has_value || !has_text(row) || row.cells[0].find_first_of("0123456789") == 0 ||
               (row.cells.size() > 1 && holds_labels(0) && begins_with_date(row));
    }

    /// Returns whether the row has only names and is as wide as the values. It may be one short, because R
    /// leaves the first column unnamed.
    bool could_be_header(const TableRow& row, const TableRow& values) const {
        const std::size_t names = count_names(row);
        return names + 1 >= values.filled() &&
               (names > 1 || values.cells.size() == 1 || row.cells[0].empty()) && !is_values(row) &&
               numbers_in(row).empty();
    }

    /// Returns whether the row is values with a mistake in them. Such a row must be reported, not skipped as
    /// a header or as units.
    bool is_flawed_values(const TableRow& row, RowSpan values, bool is_below_header) const {
        const std::vector<double> numbers = numbers_in(row);
        std::size_t texts = 0, flaws = 0;
        for (std::size_t i = 0; i < row.cells.size(); ++i) {
            if (holds_labels(i) || !cell(row, i).is_text()) continue;
            ++texts;
            flaws += is_nearly_a_number(row.cells[i]) ? 1 : 0;
        }
        const bool is_as_wide = row.cells.size() == values[0].cells.size();
        if (is_as_wide && holds_labels(0) && begins_with_date(row) && count_names(row) > 1) return true;
        if (is_below_header) {
            // A row of units uses 1 for a dimensionless column.
            const bool has_units =
                texts > numbers.size() && std::ranges::all_of(numbers, [](double n) { return n == 1; });
            return flaws > 0 || (!numbers.empty() && !has_units);
        }
        if (!is_as_wide) return false;
        if (flaws > 0 && (!numbers.empty() || texts == 1)) return true;
        if (numbers.empty() || numbers.size() < texts) return false;
        return cell(row, 0).is_number() || !(are_names(numbers) && has_row_names(values));
    }

    /// Returns whether the first row is a header made of numbers. Those can be pandas' default 0, 1, 2,
    /// years, coordinates beside an empty corner cell, or quoted numbers.
    bool is_numeric_header(RowSpan rows) const {
        if (rows.size() < 2) return false;
        const TableRow &first = rows[0], &second = rows[1];
        const auto ends_in_quote = [](const TableRow& row) { return trimmed(row.text).ends_with('"'); };
        if (first.text.starts_with('"') && ends_in_quote(first) && first.filled() == first.cells.size() &&
            first.filled() > 0 && std::ranges::none_of(rows.subspan(1), ends_in_quote))
            return true;
        const std::vector<double> numbers = numbers_in(first);
        if (first.cells[0].empty()) return are_names(numbers) && has_row_names(rows.subspan(1));
        if (cell(first, 0).is_text()) {
            if (begins_with_date(first)) return false;
            const bool counts_from_0 =
                !numbers.empty() && numbers[0] == 0 && (numbers.size() == 1 || counts_up(first, 1));
            return counts_from_0 ? begins_with_date(second) && read_date(second.cells[0])
                                 : counts_up(first, 1) && std::ranges::all_of(numbers, is_year) &&
                                       !counts_up(second, 1);
        }
        if (first.cells[0] != "0" || first.filled() < 3 || !counts_up(first, 0) || is_even(second))
            return false;
        if (!is_set_apart(rows))
            throw Error(
                "line {0} counts from 0, as pandas' names of columns do, but may be values; say which with "
                "--header {0} or --header none",
                first.line);
        return true;
    }

private:
    bool holds_labels(std::size_t column) const {
        return column < holds_labels_.size() && holds_labels_[column];
    }

    std::vector<double> numbers_in(const TableRow& row) const {
        std::vector<double> numbers;
        for (std::size_t i = 0; i < row.cells.size(); ++i)
            if (const Cell found = cell(row, i); found.is_number() && !holds_labels(i))
                numbers.push_back(found.value);
        return numbers;
    }

    static bool is_year(double number) {
        return number >= 1500 && number < 2200 && number == std::floor(number);
    }

    /// Returns whether the numbers could be column names: sorted coordinates, a single year, or pandas' 0.
    static bool are_names(const std::vector<double>& numbers) {
        return numbers.size() == 1 ? numbers[0] == 0 || is_year(numbers[0]) : is_monotonic(numbers);
    }

    /// Returns whether a first row that counts up from 0 differs from the other rows. In a table of distances
    /// or sums, the first column counts up too.
    bool is_set_apart(RowSpan rows) const {
        constexpr std::size_t too_many_for_chance = 8;
        if (cell(rows[1], 0).value == 1 && (rows.size() == 2 || cell(rows[2], 0).value == 2)) return false;
        const auto has_fractions = [&](const TableRow& row) {
            return std::ranges::any_of(
                row.cells, [&](const std::string& text) { return text.find(decimal_) != std::string::npos; });
        };
        return rows[0].filled() >= too_many_for_chance || std::ranges::any_of(rows, has_fractions);
    }

    bool counts_up(const TableRow& row, std::size_t from) const {
        const std::size_t filled = row.filled();
        for (std::size_t i = from; i < filled; ++i)
            if (row.cells[i].find_first_not_of("0123456789") != std::string::npos ||
                (i > from && cell(row, i).value != cell(row, i - 1).value + 1))
                return false;
        return filled > from + 1;
    }

    bool is_even(const TableRow& row) const {
        for (std::size_t i = 2, filled = row.filled(); i < filled; ++i)
            if (cell(row, i).value - cell(row, i - 1).value != cell(row, 1).value - cell(row, 0).value)
                return false;
        return true;
    }

    static bool is_monotonic(const std::vector<double>& values) {
        const auto all = [&](auto compare) {
            return std::ranges::adjacent_find(values, std::not_fn(compare)) == values.end();
        };
        return all(std::less{}) || all(std::greater{});
    }

    bool has_row_names(RowSpan rows) const {
        std::vector<double> values;
        for (const TableRow& row : rows) values.push_back(cell(row, 0).value);
        return holds_labels_[0] || (cell(rows[0], 0).is_number() && is_monotonic(values));
    }

    char decimal_;
    std::vector<bool> holds_labels_;
};

/// Returns the number of rows before the values. `follows_header` means that all of `rows` are below the
/// header.
std::size_t count_preamble(RowSpan rows, const RowClassifier& classifier, bool follows_header) {
    std::size_t first = 0;
    // Lines such as "Samples,100" look like values, but a blank line and a header follow them.
    for (std::size_t i = 0; i <= rows.size() / 2 && i < rows.size() && classifier.has_text(rows[i]); ++i) {
        if (classifier.is_values(rows[i]) && (follows_header || read_date(rows[i].cells[0]))) break;
        if (rows[i].follows_gap && !classifier.is_values(rows[i])) first = i;
    }
    std::size_t end = first;
    while (end < rows.size() && !classifier.is_values(rows[end])) ++end;
    if (end == rows.size()) return end;

    const RowSpan values = rows.subspan(end);
    // If no header follows the blank line, the rows before it were values after all.
    if (first > 0 && classifier.is_flawed_values(rows[first], values, false) &&
        classifier.is_values(rows[first - 1]))
        return count_preamble(rows.first(first), classifier, follows_header);
    std::size_t count = end;
    for (std::size_t i = end; i-- > first;) {
        const auto is_header = [&](const TableRow& row) {
            return classifier.could_be_header(row, values[0]);
        };
        const bool is_below_header =
            follows_header || std::ranges::any_of(rows.subspan(first, i - first), is_header);
        if (classifier.is_flawed_values(rows[i], values, is_below_header))
            count = i;
        else if (!is_below_header || is_header(rows[i]))
            break;
    }
    return count;
}

/// Returns the most common row length. In a tie, the earliest wins.
std::size_t usual_length(RowSpan rows) {
    std::map<std::size_t, std::size_t> counts;
    for (const TableRow& row : rows) ++counts[row.cells.size()];
    return std::ranges::max_element(rows, {}, [&](const TableRow& row) { return counts[row.cells.size()]; })
        ->cells.size();
}

std::optional<TableRow> row_at_line(std::string_view text, char separator, std::size_t line) {
    TableRows rows(text, separator);
    while (const TableRow* row = rows.next()) {
        if (row->line == line) return *row;
        if (row->line > line) break;
    }
    return std::nullopt;
}

/// Returns the comment directly above `line`, split into cells.
std::optional<TableRow> comment_above(std::string_view text, char separator, std::size_t line) {
    TableRows rows(text, separator);
    while (const TableRow* row = rows.next())
        if (row->line >= line) break;
    const TableRow& comment = rows.last_comment();
    if (comment.line + 1 != line || std::ranges::count(comment.text, '"') % 2 != 0) return std::nullopt;
    try {
        auto row = row_at_line(comment.text, separator, 1);
        if (row) row->line = comment.line;
        return row;
    } catch (const Error&) {
        return std::nullopt;  // A comment may contain unbalanced quotes.
    }
}

/// Returns the row above the values that has the most names, if it is as wide as the values. It may be one
/// short, because R leaves the first column unnamed.
std::optional<TableRow> likeliest_header(RowSpan above, std::size_t columns) {
    for (std::size_t i = above.size(); i-- > 1;)
        if (above[i].follows_gap && above[i].filled() + 1 >= columns) {
            above = above.subspan(i);
            break;
        }
    if (above.empty()) return std::nullopt;
    const auto fullest = columns == 1 ? above.end() - 1 : std::ranges::max_element(above, {}, count_names);
    if (fullest->filled() + 1 < columns || (count_names(*fullest) == 1 && !fullest->cells[0].empty() &&
                                            columns > 1 && !fullest->text.starts_with('"')))
        return std::nullopt;
    return *fullest;
}

}  // namespace

Heading find_heading(std::string_view text, Dialect dialect, std::optional<int> header_line) {
    std::optional<TableRow> header;
    const auto given = static_cast<std::size_t>(header_line.value_or(0));
    if (given > 0) {
        header = row_at_line(text, dialect.separator, given);
        if (!header) header = comment_above(text, dialect.separator, given + 1);
        if (!header) throw Error("line {}, which --header names, is empty or past the end", given);
    }
    const std::vector<TableRow> sample = first_rows(text, dialect.separator, given);
    const RowClassifier classifier(sample, dialect.decimal);
    std::size_t above = header_line == 0 ? 0 : count_preamble(sample, classifier, given > 0);
    if (sample.empty()) throw Error("it is text, but holds no table of numbers");
    if (above == sample.size())
        throw Error("it is text, but holds no table of numbers; line {} is '{}'", sample.back().line,
                    sample.back().text.substr(0, 40));
    RowSpan values = RowSpan(sample).subspan(above);
    const auto widest = [&] { return std::ranges::max_element(values, {}, &TableRow::filled)->filled(); };
    const auto columns = [&] { return std::min(usual_length(values), std::max<std::size_t>(1, widest())); };

    if (!header_line) {
        header = likeliest_header(RowSpan(sample).first(above), columns());
        if (!header && classifier.is_numeric_header(values)) {
            header = values[0];
            values = values.subspan(1);
        } else if (header) {
            --above;
        } else if (auto comment = comment_above(text, dialect.separator, values[0].line);
                   comment && comment->filled() == columns()) {
            header = std::move(comment);
        }
    }

    Heading heading{.first_line = values[0].line, .skipped = above, .least_cells = columns()};
    if (header) {
        heading.header_line = header->line;
        heading.names = header->cells;
        heading.names.resize(header->filled());
        // R's write.table writes no header cell for the column of row names.
        if (header->cells.size() + 1 == columns()) heading.names.emplace(heading.names.begin());
        heading.least_cells = std::max(heading.least_cells, heading.names.size());
        if (dialect.separator == ' ' && heading.names.size() > columns()) {  // The names contain spaces.
            heading.names.clear();
            heading.least_cells = columns();
        }
    }
    heading.names.resize(std::max(heading.least_cells, usual_length(values)));
    return heading;
}

}  // namespace cleave
