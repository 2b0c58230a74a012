#include "media/table/table_series.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "core/error.hpp"
#include "media/selection.hpp"
#include "media/table/table_dates.hpp"

namespace cleave {
namespace {

constexpr double hour_s = 3600, day_s = 24 * hour_s;

/// The x value of each row, in file order. A row without one has NaN.
struct XValues {
    std::string name;
    Series::Scale scale = Series::Scale::Number;
    std::vector<double> values;
};

/// Returns how many times each value has wrapped around since the first, as times do at midnight and dates do
/// at New Year. If unwrapping does not put the values in order, they are just unsorted, and every count is 0.
std::vector<int> wrap_counts(const std::vector<double>& values, double period) {
    std::vector<int> turns(values.size());
    bool rises = true, falls = true;
    double last = NAN;
    int turn = 0;
    for (std::size_t i = 0; i < values.size(); ++i) {
        if (std::isnan(values[i])) continue;
        if (std::abs(values[i] + turn * period - last) > period / 2)
            turn += values[i] + turn * period < last ? 1 : -1;
        const double now = values[i] + turn * period;
        rises = rises && !(now < last);
        falls = falls && !(now > last);
        last = now;
        turns[i] = turn;
    }
    return rises || falls ? turns : std::vector<int>(values.size());
}

/// Parses one column of dates or times.
class DateColumn {
public:
    /// Throws if a cell holds anything other than a date, a time or a missing value.
    DateColumn(const Table& table, std::size_t column) : table_(table), column_(column) {
        table.for_each_cell(column, [&](std::size_t row, const std::string& text) {
            const auto date = table.date_in(text);
            if (date) {
                dates_.push_back(*date);
                rows_.push_back(row);
            } else if (const Cell cell = read_cell(text, table.dialect.decimal);
                       cell.is_number() || cell.is_text()) {
                throw Error("{} is not a date or a time", place_of(row));
            }
        });
    }

    XValues positions(const std::string& given_order) const {
        const std::string order = given_order.empty() ? settled_order() : given_order;
        XValues positions{table_.columns.names[column_], Series::Scale::Date,
                          std::vector<double>(table_.columns.rows, NAN)};
        if (dates_.empty()) return positions;
        const WrittenDate& first = dates_[0];
        const auto kind_of = [](const WrittenDate& date) {
            return std::min(date.form, WrittenDate::Form::Complete);
        };
        for (std::size_t i = 0; i < dates_.size(); ++i) {
            const WrittenDate& date = dates_[i];
            const auto midnight = midnight_of(date, order);
            if (!midnight || kind_of(date) != kind_of(first))
                throw Error("{} is not a date like the others{}", place_of(rows_[i]),
                            date.form == WrittenDate::Form::Ambiguous ? ", which are read as " + order : "");
            // Every time is converted to the first row's time zone.
            const int shift = first.zone && date.zone ? *first.zone - *date.zone : 0;
            positions.values[rows_[i]] = *midnight + date.seconds + shift;
        }
        const auto is_elsewhere = [&](const WrittenDate& date) {
            return date.zone && date.zone != first.zone;
        };
        if (first.zone && std::ranges::any_of(dates_, is_elsewhere))
            positions.name += fmt::format(" (UTC{}{:02}:{:02})", *first.zone < 0 ? '-' : '+',
                                          std::abs(*first.zone) / 3600, std::abs(*first.zone) / 60 % 60);
        if (first.form == WrittenDate::Form::TimeOnly) positions.scale = Series::Scale::TimeOfDay;
        if (first.form == WrittenDate::Form::Yearless) run_through_new_year(positions);
        return positions;
    }

private:
    std::string place_of(std::size_t row) const { return table_.place_of(row, column_); }

    std::string settled_order() const {
        const Strings orders = likely_orders(dates_);
        if (orders.size() == 1) return orders[0];
        const auto differs = std::ranges::find_if(dates_, [&](const WrittenDate& date) {
            return midnight_of(date, orders[0]) != midnight_of(date, orders[1]);
        });
        const Strings firsts = strings_of(orders, [](const std::string& order) {
            return order[0] == 'd' ? "day" : order[0] == 'm' ? "month" : "year";
        });
        throw Error("{} may begin with the {}, and no other row settles it; say which with --dates {}",
                    place_of(rows_[differs == dates_.end() ? 0 : differs - dates_.begin()]),
                    fmt::join(firsts, " or the "), fmt::join(orders, " or --dates "));
    }

    void run_through_new_year(XValues& positions) const {
        positions.scale = Series::Scale::DayOfYear;
        const std::vector<int> turns = wrap_counts(positions.values, 366 * day_s);
        for (std::size_t i = 0; i < dates_.size(); ++i) {
            const int month = dates_[i].fields[1], day = dates_[i].fields[2];
            positions.values[rows_[i]] = midnight_of(2000 + turns[rows_[i]], month, 1).value_or(NAN) +
                                         (day - 1) * day_s + dates_[i].seconds;
        }
    }

    const Table& table_;
    std::size_t column_;
    std::vector<WrittenDate> dates_;
    std::vector<std::size_t> rows_;  // The row of each date.
};

/// Finds the column, or the set of columns, that gives each row's x value.
class XAxisFinder {
public:
    XAxisFinder(const Table& table, const std::vector<std::size_t>& chosen, const ReadOptions& options)
        : table_(table), columns_(table.columns), chosen_(chosen), options_(options) {}

    std::optional<XValues> find() const {
        if (options_.index == "none") return std::nullopt;
        if (!options_.index.empty()) {
            const std::size_t index = index_of_choice(columns_.names, options_.index, "column");
            if (table_.form_of_dates(index)) return dated(index);
            return columns_.holds_labels(index) ? std::nullopt : std::optional(numbered(index));
        }
        const auto whole_date =
            first_that([&](std::size_t i) { return table_.form_of_dates(i) >= WrittenDate::Form::Complete; });
        if (whole_date) return dated(*whole_date);
        if (const auto year = numbers_called("year years yr jahr")) return from_calendar(*year);
        if (const auto partial =
                first_that([&](std::size_t i) { return table_.form_of_dates(i).has_value(); }))
            return dated(*partial);
        if (const auto time = numbers_called("date dates datum datetime timestamp epoch time zeit t"))
            return numbered(*time);
        if (const auto x = numbers_called("x"); x && !numbers_called("z") && !is_called(value_name(), "z"))
            return numbered(*x);
        if (chosen_.size() == 2) return numbered(chosen_[0]);
        // A counter that restarts, such as months without a year, is a worse x axis than the row order.
        const auto first = first_that([&](std::size_t i) { return columns_.holds_numbers(i); });
        if (!first || *first > chosen_[0] || !columns_.is_monotonic(*first)) return std::nullopt;
        const std::string& name = columns_.names[*first];
        if (!options_.column.empty() && !name.empty() && are_alike(name, value_name())) return std::nullopt;
        return numbered(*first);
    }

    /// Returns whether there are two value columns and the first should be the x axis, because no other
    /// column can be.
    bool is_pair() const {
        if (chosen_.size() != 2 || columns_.rows < 3 || !options_.index.empty()) return false;
        const bool is_called_x = is_called(columns_.names[chosen_[0]], "x");
        return !first_that([&](std::size_t i) {
            const bool is_index = columns_.holds_numbers(i) && !columns_.names[i].empty() && !is_called_x;
            return i != chosen_[0] && (is_index || table_.form_of_dates(i));
        });
    }

private:
    const std::string& value_name() const { return columns_.names[chosen_.back()]; }

    template <typename Test>
    std::optional<std::size_t> first_that(const Test& test) const {
        for (std::size_t i = 0; i < columns_.names.size(); ++i)
            if (i != chosen_.back() && test(i)) return i;
        return std::nullopt;
    }

    std::optional<std::size_t> numbers_called(std::string_view words) const {
        return first_that(
            [&](std::size_t i) { return columns_.holds_numbers(i) && is_called(columns_.names[i], words); });
    }

    XValues numbered(std::size_t column) const {
        columns_.refuse_text(column);
        XValues positions{columns_.names[column], Series::Scale::Number, columns_.values_of(column)};
        if (!is_called(positions.name, "date datetime timestamp epoch time")) return positions;
        // Values that fall between 1995 and 2065 as Unix time are dates. They may be in s, ms, µs or ns.
        for (const double unit : {1.0, 1e3, 1e6, 1e9}) {
            const auto is_outside = [&](double value) { return value < 8e8 * unit || value > 3e9 * unit; };
            if (std::ranges::any_of(positions.values, is_outside)) continue;
            for (double& value : positions.values) value /= unit;
            return {positions.name + " (UTC)", Series::Scale::Date, std::move(positions.values)};
        }
        return positions;
    }

    XValues dated(std::size_t column) const {
        XValues positions = DateColumn(table_, column).positions(options_.dates);
        if (positions.scale != Series::Scale::TimeOfDay) {
            add_time_of_day(positions);
        } else if (std::ranges::any_of(positions.values, [](double value) { return value > day_s; })) {
            positions.scale = Series::Scale::Duration;
        } else {
            const std::vector<int> turns = wrap_counts(positions.values, day_s);
            for (std::size_t row = 0; row < turns.size(); ++row) positions.values[row] += turns[row] * day_s;
        }
        return positions;
    }

    /// Builds dates from a year column and any month, quarter, week and day columns.
    XValues from_calendar(std::size_t year) const {
        const auto named_month =
            first_that([&](std::size_t i) { return table_.form_of_dates(i) == WrittenDate::Form::Yearless; });
        const auto month = numbers_called("month monat"), quarter = numbers_called("quarter"),
                   week = numbers_called("week"), day = numbers_called("day doy");
        if (!named_month && !month && !quarter && !week && !day) return numbered(year);

        std::vector<double> months = month ? numbered(*month).values : std::vector<double>(columns_.rows, 1);
        std::vector<double> days = day ? numbered(*day).values : std::vector<double>(columns_.rows, 1);
        if (named_month && !month)
            table_.for_each_cell(*named_month, [&](std::size_t row, const std::string& text) {
                const auto date = read_date(text);
                months[row] = date ? date->fields[1] : std::nan("");
                if (date && !day) days[row] = date->fields[2];
            });
        XValues positions{"date", Series::Scale::Date, numbered(year).values};
        for (std::size_t row = 0; row < columns_.rows; ++row) {
            if (!month && !named_month && !day) {
                if (quarter) months[row] = 3 * columns_.at(row, *quarter) - 2;
                if (week && !quarter) days[row] = 7 * columns_.at(row, *week) - 6;
            }
            double& value = positions.values[row];
            if (std::isnan(months[row])) value = NAN;
            if (std::isnan(value)) continue;
            const auto whole = [](double number) { return static_cast<int>(std::clamp(number, -1.0, 1e5)); };
            const auto midnight = midnight_of(whole(value), whole(months[row]), 1);
            if (!midnight) throw Error("{} and its month make no date", table_.place_of(row, year));
            value = *midnight + (days[row] - 1) * day_s;
        }
        add_time_of_day(positions);
        return positions;
    }

    void add_time_of_day(XValues& positions) const {
        const auto add = [&](const std::vector<double>& values, double unit) {
            for (std::size_t row = 0; row < values.size(); ++row) positions.values[row] += unit * values[row];
        };
        const auto has_time = [](double value) { return std::abs(std::fmod(value, day_s)) > 0; };
        if (std::ranges::any_of(positions.values, has_time)) return;
        if (const auto time = first_that(
                [&](std::size_t i) { return table_.form_of_dates(i) == WrittenDate::Form::TimeOnly; }))
            return add(DateColumn(table_, *time).positions({}).values, 1);
        if (const auto hour = numbers_called("hour")) add(numbered(*hour).values, hour_s);
        if (const auto minute = numbers_called("minute")) add(numbered(*minute).values, 60);
    }

    const Table& table_;
    const Columns& columns_;
    const std::vector<std::size_t>& chosen_;
    const ReadOptions& options_;
};

/// Sorts the rows by x. Rows with equal x keep the file's order, or its reverse if the whole file runs
/// backwards.
void put_in_order(const XValues& positions, Series& series, DecodedImage& decoded) {
    const std::vector<double>& x = positions.values;
    std::vector<std::uint32_t> rows;
    for (std::uint32_t row = 0; row < x.size(); ++row)
        if (std::isfinite(x[row])) rows.push_back(row);
    const auto x_of = [&](std::uint32_t row) { return x[row]; };
    if (!std::ranges::is_sorted(rows, {}, x_of)) {
        if (std::ranges::is_sorted(rows, std::greater{}, x_of))
            std::ranges::reverse(rows);
        else
            std::ranges::sort(rows, {}, [&](std::uint32_t row) { return std::pair(x[row], row); });
    }
    if (rows.empty() || (x[rows.front()] == x[rows.back()] && x.size() > 1)) return;
    if (rows.size() < x.size())
        decoded.note(fmt::format("{} row(s) have no {}, and so no place in a plot", x.size() - rows.size(),
                                 positions.scale == Series::Scale::Number ? "x" : "date"));
    series.x_name = trimmed(positions.name);
    series.scale = positions.scale;
    for (const std::uint32_t row : rows) series.x.push_back(x[row]);
    series.rows = std::move(rows);
}

}  // namespace

std::shared_ptr<const Series> find_series(const Table& table, const std::vector<std::size_t>& chosen,
                                          const ReadOptions& options, DecodedImage& decoded) {
    const XAxisFinder finder(table, chosen, options);
    if (chosen.size() > 1 && !finder.is_pair()) return nullptr;
    const auto series = std::make_shared<Series>();
    series->y_name = table.columns.names[chosen.back()];
    try {
        if (const auto positions = finder.find()) put_in_order(*positions, *series, decoded);
    } catch (const Error& error) {
        series->error = error;
    }
    return series;
}

}  // namespace cleave
