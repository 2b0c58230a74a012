#include "debugger/trace_log.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <map>

#include "debugger/logged_number.hpp"
#include "debugger/printed_text.hpp"

namespace cleave {
namespace {

using HeaderWords = std::array<std::uint32_t, LogLayout::header_words>;

/// An Rgba8 gives its four bytes.
std::vector<LoggedNumber> components_of(std::span<const std::uint32_t> words, const NumberType& type) {
    std::vector<LoggedNumber> components(type.is_rgba8 ? 4 : type.count,
                                         {.bytes = type.is_rgba8 ? 1 : bytes_of(type.scalar),
                                          .is_floating = is_floating(type.scalar),
                                          .is_signed = !is_unsigned(type.scalar)});
    for (std::size_t i = 0; i < components.size(); ++i) components[i].read(words, i);
    return components;
}

std::string number_text(const LoggedNumber& number, const NumberType& type) {
    if (type.scalar == typed::Scalar::Bool) return number.bits != 0 ? "true" : "false";
    if (!number.is_floating)
        return number.is_signed ? std::to_string(number.whole()) : std::to_string(number.bits);
    if (std::isnan(number.real())) return "NaN";
    return fmt::format("{:.{}g}", number.real(), type.count == 1 ? 6 : 4);
}

/// Reads the values that the log has for one variable.
class VariableReader {
public:
    VariableReader(std::span<const std::uint32_t> log, const LogLayout::Variable& variable)
        : words_(log.subspan(variable.at)), variable_(variable), type_(variable.value.type) {}

    std::uint32_t times_set() const { return words_[0]; }

    /// Requires that the variable was set.
    TracedVariable read() const {
        const std::size_t last = std::min<std::size_t>(times_set() - 1, LogLayout::earlier_values);
        TracedVariable traced{.name = variable_.value.name,
                              .value = text_at(last),
                              .column = variable_.column,
                              .can_be_shown = variable_.value.can_be_shown()};
        for (std::size_t turn = 0; turn < last; ++turn) traced.earlier.push_back(text_at(turn));
        const std::vector<LoggedNumber> components = components_at(0, last);
        if (!traced.can_be_shown || components.size() < 3 || !(type_.is_rgba8 || is_floating(type_.scalar)))
            return traced;
        traced.colour = {0, 0, 0, 1};
        for (std::size_t i = 0; i < components.size(); ++i)
            traced.colour->at(i) = static_cast<float>(components[i].real() / (type_.is_rgba8 ? 255 : 1));
        return traced;
    }

private:
    std::vector<LoggedNumber> components_at(std::size_t element, std::size_t turn) const {
        return components_of(words_.subspan(element * variable_.stride() + 1 + turn * type_.words()), type_);
    }

    std::string text_at(std::size_t turn) const {
        Strings elements;
        for (std::size_t i = 0; i < variable_.value.expressions.size(); ++i) {
            const Strings parts = strings_of(
                components_at(i, turn), [&](const LoggedNumber& each) { return number_text(each, type_); });
            elements.push_back(parts.size() == 1 ? parts[0] : fmt::format("({})", fmt::join(parts, ", ")));
        }
        if (variable_.value.elements == 0) return elements[0];
        if (variable_.value.elements > elements.size()) elements.emplace_back("...");
        return fmt::format("[{}]", fmt::join(elements, ", "));
    }

    std::span<const std::uint32_t> words_;
    const LogLayout::Variable& variable_;
    const NumberType& type_;
};

}  // namespace

TraceLog TraceLog::starting_with(const LogHeader& header, const LogLayout& layout) {
    TraceLog log{std::vector<std::uint32_t>(layout.words)};
    std::ranges::copy(std::bit_cast<HeaderWords>(header), log.words.begin());
    return log;
}

LogHeader TraceLog::header() const {
    HeaderWords first{};
    std::copy_n(words.begin(), first.size(), first.begin());
    return std::bit_cast<LogHeader>(first);
}

std::vector<TracedLine> TraceLog::lines(const LogLayout& layout) const {
    std::map<int, TracedLine> by_line;
    const auto reach = [&](int number, std::uint32_t runs) -> TracedLine& {
        TracedLine& line = by_line.try_emplace(number, TracedLine{number}).first->second;
        line.runs = std::max(line.runs, static_cast<int>(runs));
        return line;
    };
    for (const auto& [at, site] : layout.counts) {
        reach(site.line, words[at]);
        for (const auto& [number, cost] : site.costs) {
            TracedLine& line = reach(number, words[at]);
            line.operations += cost.operations * words[at];
            line.reads += cost.reads * words[at];
        }
    }
    for (const LogLayout::Variable& variable : layout.variables) {
        const VariableReader reader(words, variable);
        // One run of a line may set a variable twice, so this counts only where nothing else does.
        TracedLine& line =
            reach(variable.line,
                  by_line.contains(variable.line) ? std::min(reader.times_set(), 1U) : reader.times_set());
        if (reader.times_set() > 0) line.variables.push_back(reader.read());
    }
    for (std::size_t number = 0; number < layout.lines; ++number) {
        const std::uint32_t operations = words[layout.lines_at + 2 * number],
                            reads = words[layout.lines_at + 2 * number + 1];
        if (operations == 0 && reads == 0) continue;
        TracedLine& line = reach(static_cast<int>(number), 1);
        line.operations += operations;
        line.reads += reads;
    }
    std::vector<TracedLine> lines;
    for (auto& [number, line] : by_line) {
        std::ranges::stable_sort(line.variables, {}, &TracedVariable::column);
        lines.push_back(std::move(line));
    }
    return lines;
}

Strings TraceLog::printed(const LogLayout& layout) const {
    const std::span<const std::uint32_t> room = std::span(words).subspan(layout.printed_at);
    const std::size_t wanted = header().printed_words;
    return printed_lines(room.first(std::min(wanted, room.size())), wanted <= room.size());
}

}  // namespace cleave
