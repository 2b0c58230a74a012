#include "compiler/plot/ticks.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <string_view>

namespace cleave {
namespace {

using Scale = Series::Scale;

constexpr double minute_s = 60, hour_s = 3600, month_s = 30.4 * day_s, year_s = 365 * day_s;

int decade_of(double value) {
    return static_cast<int>(std::floor(std::log10(value) + 1e-9));
}

/// Returns the smallest number that is at least `least` and is 1, 2 or 5 times a power of ten.
double round_up(double least) {
    const double decade = std::pow(10, decade_of(least)), leading = least / decade - 1e-9;
    return decade * (leading <= 1 ? 1 : leading <= 2 ? 2 : leading <= 5 ? 5 : 10);
}

/// Returns the first of `steps` that is at least `least` when multiplied by `unit`, or 0 if none is.
double first_enough(std::initializer_list<double> steps, double unit, double least) {
    const auto* found = std::ranges::find_if(steps, [&](double step) { return step * unit >= least; });
    return found == steps.end() ? 0 : *found;
}

std::vector<double> multiples_within(Range range, double step) {
    constexpr double slack = 1e-5;  // in steps; allows for a limit that was rounded to a float
    constexpr double max_count = 10'000;
    const double first = std::ceil(range.low / step - slack), last = std::floor(range.high / step + slack);
    std::vector<double> multiples;
    for (int i = 0; i <= last - first && last - first < max_count; ++i)
        multiples.push_back((first + i) * step);
    return multiples;
}

/// Formats a value to the precision of `step`. An exponent is used if there would be many zeros.
std::string number_label(double value, double step, double largest) {
    const int last = decade_of(step), first = std::max(last, decade_of(std::max(largest, step)));
    const bool is_plain = (first < 7 && last > -6) || (first - last > 4 && first < 16 && first > -5);
    std::string label = fmt::format("{:.{}f}", std::abs(value), std::max(0, -last));
    if (!is_plain) {
        const std::string digits =
            fmt::format("{:.{}f}", std::abs(value) / std::pow(10, first), first - last);
        label = value == 0 ? "0" : fmt::format("{}e{}", digits, first);
    }
    return value < 0 ? "\u2212" + label : label;
}

Ticks number_ticks(Range range, double min_step) {
    const double largest = std::max(std::abs(range.low), std::abs(range.high));
    if (range.low == range.high) {
        const bool is_float = static_cast<float>(range.low) == range.low;
        return {{{range.low,
                  fmt::format("{}{:.{}g}", range.low < 0 ? "\u2212" : "", largest, is_float ? 7 : 15)}}};
    }
    const double step = round_up(std::max(min_step, 1e-15 * largest));
    Ticks ticks;
    // A tick may lie just outside the range, and so in the next decade.
    for (const double value : multiples_within(range, step))
        ticks.all.push_back({value, number_label(value, step, largest + 1e-4 * step)});
    return ticks;
}

struct CalendarDay {
    int year, month, day;

    explicit CalendarDay(double seconds) {
        const std::chrono::year_month_day date(
            std::chrono::sys_days(std::chrono::days(std::llround(std::floor(seconds / day_s)))));
        year = static_cast<int>(date.year());
        month = static_cast<int>(static_cast<unsigned>(date.month()));
        day = static_cast<int>(static_cast<unsigned>(date.day()));
    }

    std::string_view month_name() const {
        return std::string_view("JanFebMarAprMayJunJulAugSepOctNovDec")
            .substr(3 * static_cast<std::size_t>(month - 1), 3);
    }

    std::string label(Scale scale) const {
        return scale == Scale::Date ? fmt::format("{:04}-{:02}-{:02}", year, month, day)
                                    : fmt::format("{} {}", day, month_name());
    }
};

Ticks month_ticks(Range range, int step, Scale scale) {
    const auto months_to = [](const CalendarDay& day) { return 12 * day.year + day.month - 1; };
    const int last = months_to(CalendarDay(range.high));
    Ticks ticks;
    for (int month = std::max(0, months_to(CalendarDay(range.low))) / step * step; month <= last;
         month += step) {
        const std::chrono::sys_days first = std::chrono::year(month / 12) / (month % 12 + 1) / 1;
        const double value = day_s * static_cast<double>(first.time_since_epoch().count());
        const CalendarDay day(value);
        if (value < range.low) continue;
        ticks.all.push_back({value, scale != Scale::Date ? std::string(day.month_name())
                                    : step % 12 == 0     ? std::to_string(day.year)
                                                         : fmt::format("{} {}", day.month_name(), day.year)});
    }
    return ticks;
}

std::string clock_label(double seconds, double step, Scale scale) {
    if (scale != Scale::Duration) seconds -= day_s * std::floor(seconds / day_s);
    const int decimals = std::max(0, -decade_of(step));
    const double minutes = std::floor((seconds + std::min(step, 1.0) / 2) / minute_s);
    const std::string label =
        fmt::format("{:02.0f}:{:02.0f}", std::floor(minutes / 60), std::fmod(minutes, 60));
    return step >= minute_s ? label
                            : fmt::format("{}:{:0{}.{}f}", label, std::abs(seconds - minutes * minute_s),
                                          decimals > 0 ? decimals + 3 : 2, decimals);
}

double clock_step(double least) {
    if (least <= 1) return round_up(std::max(least, 1e-6));
    for (const double unit : {1.0, minute_s})
        if (const double step = first_enough({1, 2, 5, 10, 15, 30}, unit, least); step > 0)
            return step * unit;
    const double hours = first_enough({1, 2, 3, 6, 12, 24}, hour_s, least);
    return hour_s * (hours > 0 ? hours : round_up(least / hour_s));
}

/// Returns ticks that are labelled with times. A tick at midnight is labelled with the date instead.
Ticks clock_ticks(Range range, double min_step, Scale scale) {
    const double step = clock_step(min_step);
    const bool has_days = scale == Scale::Date || scale == Scale::DayOfYear;
    Ticks ticks{.day = has_days ? CalendarDay(range.high).label(scale) : ""};
    for (const double value : multiples_within(range, step)) {
        const bool is_midnight = has_days && std::abs(std::remainder(value, day_s)) < step / 2;
        ticks.all.push_back({value, is_midnight ? CalendarDay(value + step / 2).label(scale)
                                                : clock_label(value, step, scale)});
        if (is_midnight) ticks.day.clear();
    }
    return ticks;
}

Ticks date_ticks(Range range, double min_step, Scale scale) {
    if (min_step <= day_s / 2) return clock_ticks(range, min_step, scale);
    if (const double days = first_enough({1, 2, 7, 14}, day_s, min_step); days > 0) {
        constexpr double first_monday_s = 4 * day_s;
        Ticks ticks;
        for (const double since :
             multiples_within({range.low - first_monday_s, range.high - first_monday_s}, days * day_s))
            ticks.all.push_back({since + first_monday_s, CalendarDay(since + first_monday_s).label(scale)});
        return ticks;
    }
    const double months = first_enough({1, 2, 3, 6, 12}, month_s, min_step);
    return month_ticks(
        range, static_cast<int>(months > 0 ? months : 12 * round_up(std::min(min_step / year_s, 1e4))),
        scale);
}

}  // namespace

Ticks ticks_of(Range range, double min_step, Series::Scale scale) {
    if (!std::isfinite(range.high - range.low) || !std::isfinite(min_step)) return {};
    if (scale == Scale::Number) return number_ticks(range, min_step);
    if (scale == Scale::Date || scale == Scale::DayOfYear) return date_ticks(range, min_step, scale);
    return clock_ticks(range, min_step, scale);
}

}  // namespace cleave
