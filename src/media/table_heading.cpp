#include "media/table_heading.hpp"

#include <algorithm>
#include <map>
#include <span>

#include "core/error.hpp"
#include "media/table_cell.hpp"

namespace cleave {
namespace {

using RowSpan = std::span<const TableRow>;

/// Judges rows by the later half of those given, which is surely values.
class Judge {
public:
    Judge(RowSpan rows, char decimal) : decimal_(decimal) {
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

    /// Whether it has values, and text only where the rows below have it.
    bool is_values(const TableRow& row) const {
        const auto is_unit = [](const std::string& text) { return text.empty() || text == "-"; };
        if (row.cells.size() > 1 && row.cells[0].empty() && std::ranges::all_of(row.cells, is_unit))
            return false;
        bool has_value = false;
        for (std::size_t i = 0; i < row.cells.size(); ++i) {
            if (i < holds_labels_.size() && holds_labels_[i]) continue;
            if (cell(row, i).is_text()) return false;
            has_value = has_value || !row.cells[i].empty();
        }
        // Without any, it is a title padded with separators, or else a date whose values are missing.
        return has_value || !has_text(row) || row.cells[0].find_first_of("0123456789") == 0;
    }

    /// Values with a typing mistake among them, which must be refused rather than skipped as a header.
    bool is_flawed_values(const TableRow& row, const TableRow& next, bool follows_header) const {
        std::size_t numbers = 0;
        for (std::size_t i = 0; i < row.cells.size(); ++i) numbers += cell(row, i).is_number() ? 1 : 0;
        if (row.cells.size() != next.cells.size()) return false;
        if (!holds_labels_[0]) return cell(row, 0).is_number() && 2 * numbers >= row.filled();
        return row.cells[0].find_first_of("0123456789") == 0 || (follows_header && numbers > 0);
    }

    /// Numbers that head columns: pandas' 0, 1, 2, years, coordinates beside an empty corner, or quoted ones.
    bool is_numeric_header(RowSpan rows) const {
        if (rows.size() < 2) return false;
        const TableRow &first = rows[0], &second = rows[1];
        const auto ends_in_quote = [](const TableRow& row) { return trimmed(row.text).ends_with('"'); };
        if (first.text.starts_with('"') && ends_in_quote(first) && first.filled() == first.cells.size() &&
            first.filled() > 0 && std::ranges::none_of(rows.subspan(1), ends_in_quote))
            return true;
        if (first.cells[0].empty()) return is_ordered(first) && has_row_names(rows.subspan(1));
        if (cell(first, 0).is_text())
            return counts_up(first, 1) && cell(first, 1).value > 1000 && !counts_up(second, 1);
        return first.cells[0] == "0" && first.filled() > 2 && counts_up(first, 0) && !is_even(second);
    }

private:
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

    bool is_ordered(const TableRow& row) const {
        std::vector<double> values;
        for (std::size_t i = 1, filled = row.filled(); i < filled; ++i) values.push_back(cell(row, i).value);
        return is_monotonic(values);
    }

    bool has_row_names(RowSpan rows) const {
        std::vector<double> values;
        for (const TableRow& row : rows) values.push_back(cell(row, 0).value);
        return holds_labels_[0] || (cell(rows[0], 0).is_number() && is_monotonic(values));
    }

    char decimal_;
    std::vector<bool> holds_labels_;
};

/// How many rows come before the values.
std::size_t count_preamble(RowSpan rows, const Judge& judge) {
    std::size_t count = 0;
    // Lines such as "Samples,100" can pass for values, but a gap and a header then follow them.
    for (std::size_t i = 0; i <= rows.size() / 2 && i < rows.size() && judge.has_text(rows[i]); ++i)
        if (rows[i].follows_gap && !judge.is_values(rows[i])) count = i;
    const auto is_flawed = [&](std::size_t i) {
        return i + 1 < rows.size() && judge.is_values(rows[i + 1]) &&
               judge.is_flawed_values(rows[i], rows[i + 1],
                                      i > 0 && rows[i - 1].filled() == rows[i].filled());
    };
    while (count < rows.size() && !judge.is_values(rows[count]) && !is_flawed(count)) ++count;
    return count;
}

/// The commonest length of row, and the earliest of those that tie.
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

/// The comment just above line `line`, as a row.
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
        return std::nullopt;  // a comment may hold any quotes
    }
}

/// Of the rows above the values, the first that is as wide as they are, give or take R's unnamed first
/// column.
std::optional<TableRow> likeliest_header(RowSpan above, std::size_t columns) {
    for (std::size_t i = above.size(); i-- > 1;)
        if (above[i].follows_gap && above[i].filled() + 1 >= columns) {
            above = above.subspan(i);
            break;
        }
    if (above.empty()) return std::nullopt;
    const auto names = [](const TableRow& row) {
        return row.cells.size() - std::ranges::count(row.cells, "");
    };
    const auto fullest = columns == 1 ? above.end() - 1 : std::ranges::max_element(above, {}, names);
    if (fullest->filled() + 1 < columns || (names(*fullest) == 1 && !fullest->cells[0].empty() &&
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
    const Judge judge(sample, dialect.decimal);
    std::size_t above = header_line == 0 ? 0 : count_preamble(sample, judge);
    if (sample.empty()) throw Error("it is text, but holds no table of numbers");
    if (above == sample.size())
        throw Error("it is text, but holds no table of numbers; line {} is '{}'", sample.back().line,
                    sample.back().text.substr(0, 40));
    RowSpan values = RowSpan(sample).subspan(above);
    const auto widest = [&] { return std::ranges::max_element(values, {}, &TableRow::filled)->filled(); };
    const auto columns = [&] { return std::min(usual_length(values), std::max<std::size_t>(1, widest())); };

    if (!header_line) {
        header = likeliest_header(RowSpan(sample).first(above), columns());
        if (!header && judge.is_numeric_header(values)) {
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
        // R's write.table gives the column of row names no name at all.
        if (header->cells.size() + 1 == columns()) heading.names.emplace(heading.names.begin());
        heading.least_cells = std::max(heading.least_cells, heading.names.size());
        if (dialect.separator == ' ' && heading.names.size() > columns()) {  // names with spaces in them
            heading.names.clear();
            heading.least_cells = columns();
        }
    }
    heading.names.resize(std::max(heading.least_cells, usual_length(values)));
    return heading;
}

}  // namespace cleave
