#include "language/parameter.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <bit>
#include <charconv>
#include <cmath>
#include <filesystem>
#include <span>
#include <vector>

#include "core/error.hpp"
#include "core/overloaded.hpp"
#include "language/includes.hpp"

namespace cleave {
namespace {

constexpr std::size_t max_weights_side = 63;

double checked_number(const Parameter& p, std::string_view text) {
    const auto number = parse_number(text);
    if (!number || (p.scalar.whole && *number != std::floor(*number))) {
        const bool comma = !p.scalar.whole && text.find(',') != std::string_view::npos;
        throw Error("{} must be {} {}, not '{}'{}", p.name, p.scalar.whole ? "a whole number" : "a number",
                    p.bounds       ? "from " + p.allowed()
                    : p.is_limit() ? "or auto"
                                   : "in digits",
                    text, comma ? "; write decimals with a point" : "");
    }
    const Range limits = p.limits();
    if (*number < limits.low || *number > limits.high)
        throw Error("{} = {} is out of range; it must be from {:g} to {:g}", p.name, text, limits.low,
                    limits.high);
    return *number;
}

/// Rows end at a semicolon or a closing bracket.
NumberList parse_rows(const Parameter& p, std::string_view text) {
    NumberList numbers;
    for (const std::string_view row : split(text, ";])")) {
        const auto words = split(row, " \t\r\n,[(");
        if (words.empty()) continue;
        if (numbers.columns != 0 && words.size() != numbers.columns)
            throw Error("{} has rows of {} and of {} numbers", p.name, numbers.columns, words.size());
        numbers.columns = words.size();
        for (const std::string_view word : words) numbers.values.push_back(checked_number(p, word));
    }
    return numbers;
}

NumberList parse_weights(const Parameter& p, std::string_view text) {
    NumberList weights = parse_rows(p, text);
    const std::size_t rows = weights.values.size() / std::max<std::size_t>(1, weights.columns);
    if (rows % 2 == 0 || weights.columns % 2 == 0 || std::max(rows, weights.columns) > max_weights_side)
        throw Error(
            "{} needs an odd number of rows and of columns, at most {}, as \"1 2 1; 2 4 2; 1 2 1\", and has "
            "{}x{}",
            p.name, max_weights_side, weights.columns, rows);
    return weights;
}

NumberList parse_vector(const Parameter& p, std::string_view text) {
    std::vector<double> values;
    const bool is_hex = text.starts_with('#') && (text.size() == 7 || text.size() == 9) &&
                        text.find_first_not_of("0123456789abcdefABCDEF", 1) == std::string_view::npos;
    if (is_hex && !p.scalar.whole) {
        for (std::size_t i = 1; i < text.size(); i += 2)
            values.push_back(std::stoi(std::string(text.substr(i, 2)), nullptr, 16) / 255.0);
    } else if (!text.starts_with('#')) {
        values = parse_rows(p, text).values;
    }
    if (values.size() == 3 && p.components == 4 && (is_hex || p.type == Parameter::Type::Colour))
        values.push_back(1);
    if (values.size() == 1) values.resize(p.components, values[0]);
    if (values.size() != p.components) throw Error("{} takes {}, not '{}'", p.name, p.allowed(), text);
    return {values, p.components};
}

std::string parse_choice(const Parameter& p, std::string_view text) {
    if (p.type == Parameter::Type::Toggle) {
        if (const auto word = find_name({"false", "true", "no", "yes", "0", "1"}, text))
            return p.choices[*word % 2];
    }
    return p.choices[require_name(p.choices, text, p.name)];
}

std::string parse_cube_path(const Parameter& p, std::string_view text, const std::string& from) {
    if (text.empty() || text == "none") return "none";
    if (!lower_case(text).ends_with(".cube")) throw Error("{} takes {}, not '{}'", p.name, p.allowed(), text);
    return std::filesystem::absolute(path_beside(from, text)).lexically_normal().generic_string();
}

bool is_well_formed_utf8(std::string_view text) {
    while (!text.empty()) {
        const auto lead = static_cast<unsigned char>(text[0]);
        const auto length = static_cast<std::size_t>(std::max(1, std::countl_one(lead)));
        if ((lead >= 0x80 && lead < 0xc2) || lead > 0xf4 || length > text.size()) return false;
        for (const char next : text.substr(1, length - 1))
            if ((next & 0xc0) != 0x80) return false;
        text.remove_prefix(length);
    }
    return true;
}

/// A text is saved in a chain, and TOML can hold only UTF-8.
std::string checked_text(const Parameter& p, std::string_view text) {
    constexpr std::size_t max_bytes = 400;
    if (!is_well_formed_utf8(text)) throw Error("{} must be text in UTF-8", p.name);
    if (text.size() > max_bytes)
        throw Error("{} may have at most {} bytes, and has {}", p.name, max_bytes, text.size());
    return std::string(text);
}

Value parse_link_or_live_value(const Parameter& p, std::string_view text) {
    if (const auto dot = text.rfind('.'); dot != std::string_view::npos)
        return ParameterLink{std::string(text.substr(1, dot - 1)), std::string(text.substr(dot + 1))};
    const LiveValue live{require_name(strings_of(live_sources(), &LiveSource::name), text, "value")};
    const LiveSource& source = live.source();
    if (!p.can_swing() || p.components != source.components || (!source.is_whole && p.scalar.whole))
        throw Error("{} cannot take {}, which is for {}", p.name, text,
                    source.components > 1 ? fmt::format("a float{}", source.components)
                    : source.is_whole     ? "a number"
                                          : "a float");
    return live;
}

Swing parse_swing(const Parameter& p, std::string_view text) {
    const auto dots = text.find(".."), slash = text.find('/', dots);
    const auto end = [&](std::string_view words) {
        return p.components > 1 ? parse_vector(p, trimmed(words)).values
                                : std::vector{checked_number(p, trimmed(words))};
    };
    Swing swing{end(text.substr(0, dots)), end(text.substr(dots + 2, slash - (dots + 2)))};
    if (slash == std::string_view::npos) return swing;
    std::string_view period = trimmed(text.substr(slash + 1));
    if (period.ends_with('s') || period.ends_with('S')) period.remove_suffix(1);
    swing.seconds = parse_number(period).value_or(0);
    if (swing.seconds <= 0)
        throw Error("{} swings as FROM..TO/SECONDS, with more than 0 seconds, not '{}'", p.name, text);
    return swing;
}

}  // namespace

std::optional<double> parse_number(std::string_view text) {
    text = trimmed(text);
    if (text.starts_with('+')) text.remove_prefix(1);
    if (text.ends_with('f')) text.remove_suffix(1);
    double number = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
    if (error != std::errc{} || end != text.data() + text.size() || !std::isfinite(number))
        return std::nullopt;
    return number;
}

Value Parameter::parse(std::string_view text, const std::string& from) const {
    if (type == Type::Text) return checked_text(*this, text);
    text = trimmed(text);
    if (type == Type::Cube) return parse_cube_path(*this, text, from);
    if (text.starts_with('@')) return parse_link_or_live_value(*this, text);
    if (can_swing() && text.find("..") != std::string_view::npos) return parse_swing(*this, text);
    if (!choices.empty()) return parse_choice(*this, text);
    if (type == Type::Weights) return parse_weights(*this, text);
    if (type == Type::List) {
        NumberList list = parse_rows(*this, text);
        if (list.values.empty() || list.values.size() > longest_list)
            throw Error("{} takes 1 to {} numbers", name, longest_list);
        return list;
    }
    if (components > 1) return parse_vector(*this, text);
    if (is_limit() && lower_case(text) == "auto") return AutomaticLimit{};
    if (takes_percentages && text.ends_with('%'))
        return Percentage{checked_number(*this, trimmed(text.substr(0, text.size() - 1)))};
    return checked_number(*this, text);
}

std::string Parameter::allowed() const {
    if (type == Type::Table) {
        Strings names = choices;
        std::erase_if(names, [](const std::string& table) { return table.ends_with(reversed_suffix); });
        return fmt::format("{}; add {} to reverse one", fmt::join(names, ", "), reversed_suffix);
    }
    if (type == Type::Text) return "any text";
    if (!choices.empty()) return fmt::format("{}", fmt::join(choices, ", "));
    if (type == Type::Weights) return "rows of numbers";
    if (type == Type::List) return "a list of numbers";
    if (type == Type::Cube) return "a file whose name ends in .cube, or none";
    if (type == Type::Colour) return fmt::format("#rrggbb, or {} numbers", components);
    const std::string range = bounds ? fmt::format("{} to {}", bounds->low, bounds->high) : "any number";
    if (type == Type::Vector) return fmt::format("{} numbers{}", components, bounds ? ", each " + range : "");
    return is_limit() ? range + ", or auto" : is_level() ? range + ", or a percentage" : range;
}

std::string to_text(const Value& value) {
    const auto rows_text = [](const NumberList& numbers) {
        Strings rows;
        for (std::size_t i = 0; i < numbers.values.size(); i += numbers.columns)
            rows.push_back(
                fmt::format("{}", fmt::join(std::span(numbers.values).subspan(i, numbers.columns), " ")));
        return fmt::format("{}", fmt::join(rows, "; "));
    };
    const auto swing_text = [](const Swing& swing) {
        return fmt::format("{}..{}/{}s", fmt::join(swing.from, ","), fmt::join(swing.to, ","), swing.seconds);
    };
    return std::visit(
        Overloaded{[](double number) { return fmt::format("{}", number); },
                   [](const std::string& word) { return word; }, rows_text, swing_text,
                   [](LiveValue live) { return std::string(live.source().name); },
                   [](const ParameterLink& link) { return '@' + link.stage_name + '.' + link.parameter; },
                   [](Percentage percentage) { return fmt::format("{}%", percentage.number); },
                   [](AutomaticLimit) { return std::string("auto"); }},
        value);
}

}  // namespace cleave
