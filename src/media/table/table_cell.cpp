#include "media/table/table_cell.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <optional>
#include <string>

#include "core/strings.hpp"

namespace cleave {
namespace {

/// These are the ways that R, pandas, NumPy, Excel, SAS, Julia and databases write a missing value, in lower
/// case.
constexpr std::array<std::string_view, 20> missing_marks{
    "na", "n/a", "#n/a", "#na", "#nv",     "<na>",    "nat",   "null",  "none",   "missing",
    "-",  "--",  ".",    "?",   "#div/0!", "#value!", "#num!", "#ref!", "\u2013", "\u2014"};

std::optional<double> plain_number(std::string_view text) {
    if (text.starts_with('+') && !text.starts_with("+-")) text.remove_prefix(1);
    double value = 0;
    const auto [end, failure] = std::from_chars(text.data(), text.data() + text.size(), value);
    if (failure == std::errc::invalid_argument || end != text.data() + text.size()) return std::nullopt;
    if (failure == std::errc{}) return value;
    const bool is_tiny = text.find('-', 1) != std::string_view::npos;
    return (text.starts_with('-') ? -1 : 1) * (is_tiny ? 0 : std::numeric_limits<double>::max());
}

void replace_all(std::string& text, std::string_view from, std::string_view to) {
    for (std::size_t at = 0; (at = text.find(from, at)) != std::string::npos; at += to.size())
        text = fmt::format("{}{}{}", text.substr(0, at), to, text.substr(at + from.size()));
}

/// Removes the thousands separators from a number such as 1,234,567. Returns false if they are not three
/// digits apart.
bool remove_thousands_separators(std::string& number, char decimal) {
    const std::string marks{decimal == '.' ? ',' : '.', ' ', '\''};
    const std::size_t first = number.find_first_of(marks);
    if (first == std::string::npos) return true;
    const std::size_t start = number.find_first_not_of("+-");
    const std::size_t end = std::min(number.find(decimal), number.size());
    if (first > end || first <= start || first - start > 3 || number[start] == '0' || (end - first) % 4 != 0)
        return false;
    const char mark = number[first];
    for (std::size_t at = first; at < end; ++at)
        if ((at - first) % 4 == 0 ? number[at] != mark : number[at] < '0' || number[at] > '9') return false;
    std::string whole = number.substr(0, end);
    std::erase(whole, mark);
    number.replace(0, end, whole);
    return number.find_first_of(marks) == std::string::npos;
}

/// Removes the currency symbol from $5, -$5 or 5 €. Excel's CSV stores the euro, pound and yen symbols as
/// single bytes.
void drop_currency(std::string& number) {
    const std::size_t start = number.starts_with('-') ? 1 : 0;
    for (const std::string_view sign : {"$", "\u20ac", "\u00a3", "\u00a5", "\x80", "\xa3", "\xa5"}) {
        if (number.ends_with(sign)) {
            number.erase(number.size() - sign.size());
            return;
        }
        if (number.compare(start, sign.size(), sign) != 0) continue;
        number.erase(start, number.find_first_not_of(' ', start + sign.size()) - start);
        return;
    }
}

/// Parses a number as a spreadsheet displays it, or as Fortran prints it.
std::optional<double> formatted_number(std::string text, char decimal) {
    replace_all(text, "\u2212", "-");
    for (const char* space : {"\u00a0", "\u202f"}) replace_all(text, space, " ");
    if (text.ends_with('%')) text.pop_back();
    drop_currency(text);
    text = std::string(trimmed(text));
    if (!remove_thousands_separators(text, decimal)) return std::nullopt;
    std::ranges::replace(text, decimal, '.');
    if (text.find('.') != std::string::npos) std::ranges::replace(text, 'd', 'e');
    return plain_number(text);
}

}  // namespace

Cell read_cell(std::string_view text, char decimal) {
    constexpr std::size_t longest_formatted = 400;
    text = trimmed(text);
    if (text.empty()) return {Cell::Kind::Empty, NAN};
    std::optional<double> value;
    if (decimal == '.' || text.find('.') == std::string_view::npos) value = plain_number(text);
    if (!value && text.size() <= longest_formatted) {
        std::string lower = lower_case(text);
        if (std::ranges::count(missing_marks, lower) > 0) return {Cell::Kind::Missing, NAN};
        if (lower == "true" || lower == "false") return {Cell::Kind::Number, lower == "true" ? 1.0 : 0.0};
        value = formatted_number(std::move(lower), decimal);
    }
    if (!value) return {Cell::Kind::Text, NAN};
    return {std::isnan(*value) ? Cell::Kind::Missing : Cell::Kind::Number, *value};
}

bool is_nearly_a_number(std::string_view text) {
    const std::size_t first = text.find_first_of("0123456789");
    if (first == std::string_view::npos) return false;
    const std::string before = lower_case(text.substr(0, first));
    for (const std::string_view word : split(before, " <>=~*?'(+-.,"))
        if (!is_in_word_list(word, "about approx around ca circa under over \u2248 \u2264 \u2265"))
            return false;
    const std::string_view after =
        text.substr(std::min(text.find_first_not_of("0123456789., ", first), text.size()));
    return after.size() <= 3 && after.find_first_of("/^") != 0;  // "1/s" and "10^3" are units.
}

}  // namespace cleave
