#include "media/table/table_dates.hpp"

#include <algorithm>
#include <charconv>
#include <chrono>
#include <set>

#include "core/range.hpp"

namespace cleave {
namespace {

using Form = WrittenDate::Form;

/// Each entry has a month's English names and then its German names.
constexpr std::array<std::string_view, 12> month_words{"jan january januar",
                                                       "feb february februar",
                                                       "mar march mrz m\u00e4r m\u00e4rz m\xe4r m\xe4rz",
                                                       "apr april",
                                                       "may mai",
                                                       "jun june juni",
                                                       "jul july juli",
                                                       "aug august",
                                                       "sep sept september",
                                                       "oct october okt oktober",
                                                       "nov november",
                                                       "dec december dez dezember"};

constexpr std::string_view ignored_words =
    "mon tue tues wed thu thur thurs fri sat sun monday tuesday wednesday thursday friday saturday sunday "
    "st nd rd th of at t m";

/// Time zone abbreviations, with their offsets from UTC in hours.
constexpr std::array<std::pair<std::string_view, int>, 9> zone_words{{{"z utc gmt wet", 0},
                                                                      {"cet mez bst west", 1},
                                                                      {"cest mesz eet", 2},
                                                                      {"eest", 3},
                                                                      {"edt", -4},
                                                                      {"est cdt", -5},
                                                                      {"cst mdt", -6},
                                                                      {"mst pdt", -7},
                                                                      {"pst", -8}}};

bool is_numeral(char c) {
    return c >= '0' && c <= '9';
}

bool is_in_word(char c) {
    return (c >= 'a' && c <= 'z') || static_cast<unsigned char>(c) >= 0x80;
}

/// Consumes and returns the leading characters of `text` that pass the test.
std::string_view take_run(std::string_view& text, bool (*test)(char)) {
    const std::string_view run(text.begin(), std::ranges::find_if_not(text, test));
    text.remove_prefix(run.size());
    return run;
}

bool take_mark(std::string_view& text, std::string_view marks) {
    const bool is_next = !text.empty() && marks.find(text[0]) != std::string_view::npos;
    text.remove_prefix(is_next ? 1 : 0);
    return is_next;
}

int whole_number(std::string_view digits) {
    int number = 0;
    std::from_chars(digits.data(), digits.data() + digits.size(), number);
    return number;
}

/// A two-digit year means 1969 to 2068, as in POSIX.
int full_year(int year) {
    return year >= 100 ? year : year + (year < 69 ? 2000 : 1900);
}

/// Adds the missing punctuation to a compact date such as 20240131T1200.
std::string with_marks(std::string_view text) {
    std::string_view rest = text;
    std::string digits(take_run(rest, is_numeral));
    if (digits.size() == 8 && take_mark(rest, "t_ ")) digits += take_run(rest, is_numeral);
    if (digits.size() < 6 || digits.size() > 14 || digits.size() % 2 != 0) return std::string(text);
    std::string marked = digits.substr(0, 4);
    for (std::size_t at = 4; at < digits.size(); at += 2)
        marked.append(1, std::string_view("-- ::")[at / 2 - 2]).append(digits, at, 2);
    return marked.append(digits.size() == 10 && rest.empty() ? ":00" : rest);
}

/// Consumes a time zone such as "Z", "CET", "+01:00" or "GMT+0100", if one comes next.
void take_zone(std::string_view& text, WrittenDate& date) {
    std::string_view rest = trimmed(text);
    const std::string_view word = take_run(rest, is_in_word);
    for (const auto& [words, hours] : zone_words)
        if (!word.empty() && is_in_word_list(word, words)) date.zone = 3600 * hours;
    if (!word.empty() && !date.zone) return;
    if (const int sign = rest.starts_with('-') ? -1 : 1; take_mark(rest, "+-")) {
        std::string digits(take_run(rest, is_numeral));
        if (take_mark(rest, ":")) digits += take_run(rest, is_numeral);
        if (digits.empty() || digits.size() > 4) return;
        const int number = whole_number(digits) * (digits.size() <= 2 ? 100 : 1);
        date.zone = sign * 60 * (number / 100 * 60 + number % 100);
    }
    text = rest;
}

/// Consumes a time such as "9:30", "09:30:15.25Z" or "9:30 pm". Returns false if there is none.
bool take_time(std::string_view& text, WrittenDate& date) {
    const std::string_view hour_digits = take_run(text, is_numeral);
    if (hour_digits.empty() || hour_digits.size() > 4) return false;
    int hours = whole_number(hour_digits);
    for (const int unit : {60, 1}) {
        if (!take_mark(text, ":")) break;
        const std::string_view digits = take_run(text, is_numeral);
        if (digits.empty() || digits.size() > 2 || whole_number(digits) > 60) return false;
        date.seconds += unit * whole_number(digits);
        if (unit != 1 || !take_mark(text, ".,")) continue;
        double place = 1;
        for (const char digit : take_run(text, is_numeral)) date.seconds += (digit - '0') * (place /= 10);
    }
    text = trimmed(text);
    if (text.starts_with("am") || text.starts_with("pm")) {
        hours = hours % 12 + (text[0] == 'p' ? 12 : 0);
        text.remove_prefix(2);
    }
    date.seconds += 3600 * hours;
    take_zone(text, date);
    return true;
}

/// The numbers and words of a date, without its time.
struct DateParts {
    std::vector<std::string_view> numbers;
    int month = 0;  ///< Set if the text names a month, or a quarter (as its first month).
    int week = 0;
};

std::optional<DateParts> date_parts(std::string_view text) {
    DateParts parts;
    while (!text.empty()) {
        if (take_mark(text, " ,./-_'")) continue;
        if (const std::string_view digits = take_run(text, is_numeral); !digits.empty()) {
            if (digits.size() == 3 || digits.size() > 4) return std::nullopt;
            parts.numbers.push_back(digits);
            continue;
        }
        const std::string_view word = take_run(text, is_in_word);
        if (word.empty()) return std::nullopt;
        const auto month = std::ranges::find_if(
            month_words, [&](std::string_view words) { return is_in_word_list(word, words); });
        if (month != month_words.end()) {
            parts.month = static_cast<int>(month - month_words.begin()) + 1;
        } else if (word == "q" || word == "w") {
            const int number = whole_number(take_run(text, is_numeral));
            if (number < 1 || number > (word == "q" ? 4 : 53)) return std::nullopt;
            if (word == "q") parts.month = 3 * number - 2;
            if (word == "w") parts.week = number;
        } else if (!is_in_word_list(word, ignored_words)) {
            return std::nullopt;
        }
    }
    return parts;
}

/// Converts an ISO week date to a year, month and day. Week 1 contains 4 January, and weeks start on Monday.
std::array<int, 3> day_in_week(int year, int week, int weekday) {
    using namespace std::chrono;
    const sys_days fourth = std::chrono::year(year) / January / 4;
    const year_month_day day =
        fourth - (std::chrono::weekday(fourth) - Monday) + days(7 * week + weekday - 8);
    return {static_cast<int>(day.year()), static_cast<int>(static_cast<unsigned>(day.month())),
            static_cast<int>(static_cast<unsigned>(day.day()))};
}

/// Sets the date's form and fields. Returns false if the text is not a date.
bool read_day(std::string_view text, WrittenDate& date) {
    const auto parts = date_parts(text);
    if (!parts || parts->numbers.size() > (parts->month > 0 || parts->week > 0 ? 2U : 3U)) return false;
    const std::size_t count = parts->numbers.size();
    const auto number = [&](std::size_t i) { return i < count ? whole_number(parts->numbers[i]) : 1; };
    const auto is_year = [&](std::size_t i) { return i < count && parts->numbers[i].size() == 4; };
    const auto take = [&](Form form, std::array<int, 3> fields) {
        date.form = form;
        date.fields = fields;
        return true;
    };
    if (parts->week > 0)
        return is_year(0) && take(Form::Complete, day_in_week(number(0), parts->week, number(1)));
    if (parts->month > 0) {
        if (is_year(0)) return take(Form::Complete, {number(0), parts->month, number(1)});
        if (count == 2) return take(Form::Complete, {full_year(number(1)), parts->month, number(0)});
        // Spreadsheets write January 2024 as Jan-24, and the 24th of January as 24-Jan.
        if (count == 1 && !is_numeral(text[0]) && text.find_first_of("-'") != std::string_view::npos)
            return take(Form::Complete, {full_year(number(0)), parts->month, 1});
        return take(Form::Yearless, {0, parts->month, number(0)});
    }
    if (count < 2) return false;
    if (is_year(0)) return take(Form::Complete, {number(0), number(1), number(2)});
    if (count == 2) return is_year(1) && take(Form::Complete, {number(1), number(0), 1});
    date.has_points = text.find('.') != std::string_view::npos;
    return take(Form::Ambiguous, {number(0), number(1), number(2)});
}

/// The result of reading a column of dates in one field order, such as "dmy".
struct DateOrderCandidate {
    std::string name;
    std::size_t valid_count = 0;  ///< The number of dates before the first invalid one.
    Range span = Range::none();
    bool is_monthly = false;

    DateOrderCandidate(std::string order, std::span<const WrittenDate> dates) : name(std::move(order)) {
        std::set<int> years, days;
        for (const WrittenDate& date : dates) {
            if (date.form == Form::Ambiguous) {
                const auto midnight = midnight_of(date, name);
                if (!midnight) break;
                span.include({*midnight, *midnight});
                years.insert(date.fields[name.find('y')]);
                days.insert(date.fields[name.find('d')]);
            }
            ++valid_count;
        }
        is_monthly = years.size() > 1 && days == std::set{1};
    }

    double length() const { return span.high - span.low; }
};

}  // namespace

std::optional<WrittenDate> read_date(std::string_view cell) {
    constexpr std::size_t longest = 80;
    if (cell.size() > longest) return std::nullopt;
    std::string day = with_marks(lower_case(trimmed(cell)));
    WrittenDate date;
    if (const std::size_t colon = day.find(':'); colon != std::string::npos) {
        const std::size_t start = day.substr(0, colon).find_last_not_of("0123456789") + 1;
        std::string_view rest = std::string_view(day).substr(start);
        if (!take_time(rest, date)) return std::nullopt;
        if (start == 0 && trimmed(rest).empty()) return date;
        day = day.substr(0, start).append(" ").append(rest);  // C's asctime puts the year after the time.
    }
    return read_day(day, date) ? std::optional(date) : std::nullopt;
}

bool is_month_and_year(std::string_view text) {
    if (text.size() != 7 || text[2] != '.' || std::ranges::count_if(text, is_numeral) != 6) return false;
    const int month = whole_number(text), year = whole_number(text.substr(3));
    return month >= 1 && month <= 12 && year >= 1800 && year < 2100;
}

std::optional<double> midnight_of(int year, int month, int day) {
    if (year < 0 || year > 9999 || month < 1 || month > 12 || day < 1 || day > 31) return std::nullopt;
    const auto date = std::chrono::year(year) / month / day;
    if (!date.ok()) return std::nullopt;
    return 86400.0 * static_cast<double>(std::chrono::sys_days(date).time_since_epoch().count());
}

std::optional<double> midnight_of(const WrittenDate& date, std::string_view order) {
    constexpr int leap_year = 2000;
    const std::array<int, 3>& fields = date.fields;
    if (date.form == Form::TimeOnly) return 0;
    if (date.form != Form::Ambiguous)
        return midnight_of(date.form == Form::Complete ? fields[0] : leap_year, fields[1], fields[2]);
    return midnight_of(full_year(fields.at(order.find('y'))), fields.at(order.find('m')),
                       fields.at(order.find('d')));
}

Strings likely_orders(std::span<const WrittenDate> dates) {
    const DateOrderCandidate dmy("dmy", dates), mdy("mdy", dates), ymd("ymd", dates);
    const std::size_t most = std::max({dmy.valid_count, mdy.valid_count, ymd.valid_count});
    const auto reads_alike = [](const WrittenDate& date) {
        return date.form != Form::Ambiguous || date.fields[0] == date.fields[1];
    };

    std::vector<DateOrderCandidate> likely;
    // The first day of each month over several years is more likely than the first twelve days of each
    // January.
    if (dmy.valid_count == most && !(mdy.valid_count == most && mdy.is_monthly && !dmy.is_monthly))
        likely.push_back(dmy);
    if (mdy.valid_count == most &&
        (likely.empty() || !(dmy.is_monthly || std::ranges::all_of(dates, reads_alike) ||
                             std::ranges::any_of(dates, &WrittenDate::has_points))))
        likely.push_back(mdy);
    // A two-digit year rarely comes first, so that order counts only if it brings the dates closer together.
    const auto is_longer = [&](const DateOrderCandidate& other) { return other.length() > ymd.length(); };
    if (ymd.valid_count == most && std::ranges::all_of(likely, is_longer)) likely.push_back(ymd);
    return strings_of(likely, &DateOrderCandidate::name);
}

}  // namespace cleave
