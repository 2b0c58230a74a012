#include "language/toml/toml_fields.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <cstdint>

#include "core/error.hpp"
#include "language/clang/tokens.hpp"
#include "language/toml/toml_limits.hpp"

namespace cleave {
namespace {

constexpr std::int64_t newest_format = 1;

}  // namespace

Expression expression_of(const toml::node& node, std::string_view key) {
    if (const auto text = node.value_exact<std::string>()) return {*text, origin_of(node)};
    if (!node.is_number()) fail_at(node, fmt::format("'{}' takes numbers, or expressions in quotes", key));
    return {fmt::format("{}", node.value_or(0.0)), origin_of(node)};
}

std::vector<std::pair<std::string, const toml::node*>> entries_of(const toml::node& table,
                                                                  std::string_view key) {
    if (!table.is_table()) fail_at(table, fmt::format("'{}' takes a table, as {{ name = value }}", key));
    std::vector<std::pair<std::string, const toml::node*>> entries;
    for (const auto& [name, node] : *table.as_table()) {
        if (!node.is_table()) {
            entries.emplace_back(name.str(), &node);
            continue;
        }
        for (const auto& [inner, value] : entries_of(node, key))
            entries.emplace_back(fmt::format("{}.{}", name.str(), inner), value);
    }
    return entries;
}

toml::table parse_toml(std::string_view text, const std::string& file) {
    require_toml_within_limits(text, file);
    try {
        return toml::parse(text, std::string(file));
    } catch (const toml::parse_error& error) {
        throw Error(SourceLocation{file, static_cast<int>(error.source().begin.line)}, "{}",
                    error.description());
    }
}

toml::table parse_directives(std::string_view source, const std::string& file) {
    std::string text;
    const char* counted = source.data();
    for (const Token& token : tokenize(source)) {
        if (token.kind != Token::Comment || !token.text.starts_with("//@")) continue;
        if (!token.text.starts_with("//@ ") && token.text.find('=') == std::string_view::npos)
            continue;  // an ordinary comment, such as //@author
        // Blank lines keep the line numbers right in error messages.
        text.append(std::count(counted, token.text.data(), '\n'), '\n').append(trimmed(token.text.substr(3)));
        counted = token.text.data();
    }
    return parse_toml(text, file);
}

SourceLocation origin_of(const toml::node& node) {
    const toml::source_region& source = node.source();
    return {source.path ? *source.path : "", static_cast<int>(source.begin.line)};
}

void fail_at(const toml::node& node, std::string_view message) {
    throw Error(origin_of(node), "{}", message);
}

Strings texts_of(const toml::node& node, std::string_view key) {
    if (const auto lone = node.value_exact<std::string>()) return {*lone};
    const toml::array* array = node.as_array();
    if (array == nullptr || !(array->empty() || array->is_homogeneous<std::string>()))
        fail_at(node, fmt::format(R"('{}' takes a list of names, as ["a", "b"])", key));
    return strings_of(*array, [](const toml::node& item) { return item.as_string()->get(); });
}

std::string value_text(const toml::node& node) {
    if (const auto text = node.value_exact<std::string>()) return *text;
    if (const auto flag = node.value_exact<bool>()) return *flag ? "true" : "false";
    if (const toml::array* array = node.as_array())
        return fmt::format("[{}]", fmt::join(strings_of(*array, value_text), ", "));
    if (!node.is_number())
        throw Error("a parameter takes a number, a list, true or false, or a word in quotes");
    return fmt::format("{}", node.value_or(0.0));
}

void check_format(const toml::table& file, bool required) {
    const auto entry = std::find_if(
        file.begin(), file.end(), [](const auto& item) { return lower_case(item.first.str()) == "format"; });
    if (entry == file.end()) {
        if (required)
            fail_at(file, fmt::format("'format' is missing; begin with format = {}", newest_format));
        return;
    }
    const toml::node& node = entry->second;
    const auto format = node.is_number() ? node.value_or<std::int64_t>(0) : 0;
    if (format < 1)
        fail_at(node, fmt::format("'format' takes a whole number, as format = {}", newest_format));
    if (format > newest_format)
        fail_at(node, fmt::format("format {} needs a newer cleave; this one reads format {}", format,
                                  newest_format));
}

TomlFields::TomlFields(const toml::table& table, const Strings& keys) : table_(table) {
    for (const auto& [key, node] : table) {
        const auto known = find_name(keys, key.str());
        if (!known) fail_at(node, unknown_name("key", key.str(), keys));
        if (!nodes_.emplace(keys[*known], &node).second)
            fail_at(node, fmt::format("'{}' is given twice", keys[*known]));
    }
}

const toml::node* TomlFields::find(std::string_view key) const {
    const auto found = nodes_.find(key);
    return found == nodes_.end() ? nullptr : found->second;
}

const toml::node& TomlFields::require(std::string_view key) const {
    const toml::node* node = find(key);
    if (node == nullptr) fail_at(table_, fmt::format("'{}' is missing", key));
    return *node;
}

std::optional<std::string> TomlFields::text(std::string_view key) const {
    const toml::node* node = find(key);
    if (node == nullptr) return std::nullopt;
    if (!node->is_string()) fail_at(*node, fmt::format("'{}' takes text in quotes", key));
    return node->value<std::string>();
}

std::optional<std::size_t> TomlFields::choice(std::string_view key, const Strings& choices) const {
    const auto word = text(key);
    if (!word) return std::nullopt;
    const auto index = find_name(choices, *word);
    if (!index) fail_at(require(key), unknown_name(key, *word, choices));
    return index;
}

std::optional<bool> TomlFields::flag(std::string_view key) const {
    const toml::node* node = find(key);
    if (node == nullptr) return std::nullopt;
    if (!node->is_boolean()) fail_at(*node, fmt::format("'{}' takes true or false", key));
    return node->value<bool>();
}

std::optional<double> TomlFields::number(std::string_view key, Range allowed) const {
    const toml::node* node = find(key);
    if (node == nullptr) return std::nullopt;
    const double number = node->value_or(0.0);
    if (!node->is_number() || !(number >= allowed.low && number <= allowed.high))
        fail_at(*node, fmt::format("'{}' takes a number from {} to {}", key, allowed.low, allowed.high));
    return number;
}

std::optional<Expression> TomlFields::expression(std::string_view key) const {
    const toml::node* node = find(key);
    if (node == nullptr) return std::nullopt;
    return expression_of(*node, key);
}

std::optional<ExpressionPair> TomlFields::pair(std::string_view key) const {
    const toml::node* node = find(key);
    if (node == nullptr) return std::nullopt;
    const toml::array* array = node->as_array();
    if (array == nullptr || array->size() != 2)
        fail_at(*node, fmt::format("'{}' takes [width, height]", key));
    return ExpressionPair{expression_of((*array)[0], key), expression_of((*array)[1], key)};
}

std::vector<const toml::table*> TomlFields::tables(std::string_view key) const {
    const toml::node* node = find(key);
    if (node == nullptr) return {};
    if (!node->is_array_of_tables()) fail_at(*node, fmt::format("begin each {0} with [[{0}]]", key));
    std::vector<const toml::table*> tables;
    for (const toml::node& item : *node->as_array()) tables.push_back(item.as_table());
    return tables;
}

}  // namespace cleave
