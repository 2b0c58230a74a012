#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

#include "core/strings.hpp"

namespace cleave {

/// A date, a time or both, as written in one cell.
struct WrittenDate {
    /// Says how much of a date the cell gives.
    enum class Form : std::uint8_t {
        TimeOnly,
        Yearless,  ///< For example "5 Jan" or "March".
        Complete,
        Ambiguous,  ///< For example 01/02/2024, where only other rows can tell the day from the month.
    };

    Form form = Form::TimeOnly;
    std::array<int, 3> fields{};  ///< The year, month and day. An ambiguous date keeps the written order.
    bool has_points = false;      ///< True for 01.02.2024. Only countries that put the day first use points.
    double seconds = 0;           ///< The time since midnight.
    std::optional<int> zone;      ///< The time zone, in seconds ahead of UTC.
};

/// Parses a date or a time. It accepts ISO 8601 (including week dates and compact forms), numbers in any
/// order, month names and quarters.
std::optional<WrittenDate> read_date(std::string_view text);

/// Returns whether the text is a month and year such as 01.2024, which could also be read as a number.
bool is_month_and_year(std::string_view text);

/// Returns the Unix time of the start of that day, or nothing if the day does not exist.
std::optional<double> midnight_of(int year, int month, int day);

/// Returns the Unix time of the start of a written date. `order` is "dmy", "mdy" or "ymd", and is used only
/// if the date is ambiguous.
std::optional<double> midnight_of(const WrittenDate& date, std::string_view order);

/// Returns the field orders that a column of dates could plausibly have. There is always at least one, even
/// if some dates are invalid in that order.
Strings likely_orders(std::span<const WrittenDate> dates);

}  // namespace cleave
