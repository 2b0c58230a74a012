#include "debugger/printed_text.hpp"

#include <fmt/printf.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <deque>
#include <vector>

#include "debugger/logged_number.hpp"

namespace cleave {
namespace {

constexpr std::size_t max_printed_lines = 200, max_line_length = 1000;

/// These are in the order of the enumeration in print.h.
enum class EntryKind : std::uint32_t { Begin, End, Text, Signed, Unsigned, Floating };

/// A text, or the components of a number.
struct PrintedArgument {
    std::string text;
    std::vector<LoggedNumber> numbers;
};
using PrintedArguments = std::deque<PrintedArgument>;

/// Removes the leading characters that are among `wanted`, and returns them.
std::string_view take_any(std::string_view& text, std::string_view wanted) {
    const std::string_view taken = text.substr(0, text.find_first_not_of(wanted));
    text.remove_prefix(taken.size());
    return taken;
}

/// Removes a width or a precision, which is limited so that it cannot use up the memory.
std::string take_count(std::string_view& format, PrintedArguments& arguments) {
    constexpr std::int64_t most = 200;
    if (format.starts_with('*') && !arguments.empty() && !arguments.front().numbers.empty()) {
        const std::int64_t count = std::clamp<std::int64_t>(arguments.front().numbers[0].whole(), 0, most);
        format.remove_prefix(1);
        arguments.pop_front();
        return std::to_string(count);
    }
    const std::string_view digits = take_any(format, "0123456789");
    return digits.size() > 3 ? std::to_string(most) : std::string(digits);
}

/// A number of the wrong kind for its conversion is shown by its value, which is more use than its bits.
std::string printed_number(const std::string& style, char conversion, const LoggedNumber& number) {
    const bool wants_real = std::string_view("aAeEfFgG").find(conversion) != std::string_view::npos;
    if (wants_real || number.is_floating)
        return fmt::sprintf(style + (wants_real ? conversion : 'g'), number.real());
    if (conversion == 'c') return fmt::sprintf(style + 'c', static_cast<char>(number.bits));
    if (std::string_view("uxXo").find(conversion) != std::string_view::npos)
        return fmt::sprintf(style + conversion, number.bits);
    LoggedNumber with_sign = number;
    with_sign.is_signed = true;
    return fmt::sprintf(style + 'd', with_sign.whole());
}

/// Removes one conversion, which follows a percent sign, and returns its text.
std::string take_conversion(std::string_view& format, PrintedArguments& arguments) {
    std::string style = '%' + std::string(take_any(format, "-+ #0"));
    style += take_count(format, arguments);
    if (!take_any(format, ".").empty()) style += '.' + take_count(format, arguments);
    take_any(format, "v0123456789hl");  // the logged argument has its own type
    if (format.empty()) return "%";
    const char conversion = format[0];
    format.remove_prefix(1);
    if (conversion == '%') return "%";
    if (arguments.empty()) return "(missing)";
    const PrintedArgument argument = std::move(arguments.front());
    arguments.pop_front();
    if (argument.numbers.empty()) return fmt::sprintf(style + 's', argument.text);
    return fmt::format("{}", fmt::join(strings_of(argument.numbers,
                                                  [&](const LoggedNumber& number) {
                                                      return printed_number(style, conversion, number);
                                                  }),
                                       ","));
}

std::string printed_call(PrintedArguments arguments) {
    if (arguments.empty()) return {};
    const std::string whole = std::move(arguments.front().text);
    arguments.pop_front();
    std::string text;
    for (std::string_view format = whole; !format.empty();) {
        const char next = format[0];
        format.remove_prefix(1);
        try {
            text += next == '%' ? take_conversion(format, arguments) : std::string(1, next);
        } catch (const fmt::format_error&) {
            text += "(bad format)";
        }
    }
    return text;
}

PrintedArgument argument_in(std::span<const std::uint32_t> words, EntryKind kind, std::size_t bytes,
                            std::size_t count) {
    PrintedArgument argument;
    LoggedNumber number{
        .bytes = bytes, .is_floating = kind == EntryKind::Floating, .is_signed = kind == EntryKind::Signed};
    for (std::size_t i = 0; i < count; ++i) {
        number.read(words, i);
        kind == EntryKind::Text ? argument.text.push_back(static_cast<char>(number.bits))
                                : argument.numbers.push_back(number);
    }
    return argument;
}

}  // namespace

Strings printed_lines(std::span<const std::uint32_t> words, bool is_complete) {
    std::string text;
    std::vector<PrintedArguments> calls;  // an argument may call a function that prints too
    while (!words.empty()) {
        const auto kind = static_cast<EntryKind>(words[0] & 15);
        const std::size_t bytes = words[0] >> 4 & 15, count = words[0] >> 8, size = (bytes * count + 3) / 4;
        if (size >= words.size() || bytes > sizeof(std::uint64_t) || (kind > EntryKind::End && bytes == 0))
            break;
        if (kind == EntryKind::Begin) {
            calls.emplace_back();
        } else if (kind == EntryKind::End && !calls.empty()) {
            text += printed_call(std::move(calls.back()));
            calls.pop_back();
        } else if (!calls.empty()) {
            calls.back().push_back(argument_in(words.subspan(1, size), kind, bytes, count));
        }
        words = words.subspan(1 + size);
    }
    Strings lines;
    std::string_view rest = text;
    while (!rest.empty() && lines.size() < max_printed_lines) {
        const std::size_t end = std::min(rest.find('\n'), rest.size());
        lines.emplace_back(rest.substr(0, std::min(end, max_line_length)));
        rest.remove_prefix(std::min(end + 1, rest.size()));
    }
    if (!rest.empty() || !is_complete) lines.emplace_back("(the rest is left out)");
    return lines;
}

}  // namespace cleave
