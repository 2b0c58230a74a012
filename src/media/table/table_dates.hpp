#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

#include "core/strings.hpp"

namespace cleave {

/// A date, a time or both, as one cell writes it.
struct WrittenDate {
    enum class Form : std::uint8_t {
        TimeOnly,
        Yearless,  ///< as "5 Jan" or "March"
        Whole,
        Open,  ///< as 01/02/2024, where only other rows can tell the day from the month
    };

    Form form = Form::TimeOnly;
    std::array<int, 3> fields{};  ///< the year, month and day; as written, if the form is open
    bool has_points = false;      ///< as 01.02.2024, which only those who put the day first write
    double seconds = 0;           ///< since midnight
    std::optional<int> zone;      ///< seconds ahead of UTC
};

/// ISO 8601 with its weeks and compact forms, numbers in any order, months' names, and quarters.
std::optional<WrittenDate> read_date(std::string_view text);

/// As 01.2024, which would pass for a number too.
bool is_month_and_year(std::string_view text);

/// Seconds from 1970 to that day's midnight. Nothing if there is no such day.
std::optional<double> midnight_of(int year, int month, int day);

/// The same for a written date. `order` is "dmy", "mdy" or "ymd", and matters only if its form is open.
std::optional<double> midnight_of(const WrittenDate& date, std::string_view order);

/// The orders in which a column of dates may be meant. There is always at least one, though some dates may
/// not exist in it.
Strings likely_orders(std::span<const WrittenDate> dates);

}  // namespace cleave
