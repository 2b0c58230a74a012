#include "chain/file/toml_text.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <iterator>
#include <sstream>
#include <string_view>
#include <vector>

#include "language/toml/toml_fields.hpp"

namespace cleave {

std::string toml_string(const std::string& text) {
    std::ostringstream stream;
    stream << toml::toml_formatter(toml::value<std::string>(text), toml::format_flags::allow_unicode_strings);
    return stream.str();
}

std::string toml_key(const std::string& key) {
    const bool is_bare = !key.empty() && lower_case(key).find_first_not_of(
                                             "abcdefghijklmnopqrstuvwxyz0123456789_-") == std::string::npos;
    return is_bare ? key : toml_string(key);
}

std::string toml_list(const Strings& items) {
    return fmt::format("[{}]", fmt::join(items, ", "));
}

std::string toml_strings(const Strings& texts) {
    return toml_list(strings_of(texts, toml_string));
}

const toml::node* find_key(const toml::table& table, const std::string& key) {
    for (const auto& [name, node] : table)
        if (lower_case(name.str()) == lower_case(key)) return &node;
    return nullptr;
}

std::size_t skip_space(std::string_view text, std::size_t offset) {
    offset = text.find_first_not_of(" \t\r\n", offset);
    while (offset < text.size() && text[offset] == '#')
        offset = text.find_first_not_of(" \t\r\n", text.find('\n', offset));
    return std::min(offset, text.size());
}

TomlText::TomlText(const std::string& text)
    : byte_order_mark_(text.starts_with("\xEF\xBB\xBF") ? text.substr(0, 3) : ""),
      bytes_(text.substr(byte_order_mark_.size())),
      newline_(text.find("\r\n") != std::string::npos ? "\r\n" : "\n"),
      ends_with_newline_(text.ends_with('\n')) {
    if (!ends_with_newline_) bytes_ += newline_;
    parse();
}

std::string TomlText::text() const {
    std::string text = byte_order_mark_ + bytes_;
    if (!ends_with_newline_) text.resize(text.size() - (text.ends_with("\r\n") ? 2 : 1));
    return text;
}

void TomlText::parse() {
    root_ = parse_toml(bytes_, "the edited chain");
    line_starts_ = {0};
    for (std::size_t i = 0; i < bytes_.size(); ++i)
        if (bytes_[i] == '\n') line_starts_.push_back(i + 1);
    quoted_lines_.clear();
    record_quoted_lines(root_);
}

void TomlText::record_quoted_lines(const toml::node& node) {
    if (const toml::table* table = node.as_table())
        for (const auto& [key, inner] : *table) record_quoted_lines(inner);
    if (const toml::array* array = node.as_array())
        for (const toml::node& inner : *array) record_quoted_lines(inner);
    if (node.is_string())
        for (auto line = node.source().begin.line; line < node.source().end.line; ++line)
            quoted_lines_.insert(line);
}

// toml++ counts lines and columns from 1, and its columns count characters, not bytes.
std::size_t TomlText::offset_of(toml::source_position position) const {
    std::size_t offset = line_starts_[position.line - 1];
    for (toml::source_index column = 1; column < position.column; ++column)
        for (++offset; offset < bytes_.size() && (bytes_[offset] & 0xc0) == 0x80;) ++offset;
    return offset;
}

TomlText::Span TomlText::span_of(const toml::node& node) const {
    return {offset_of(node.source().begin), offset_of(node.source().end)};
}

bool TomlText::is_comment(std::size_t line) const {
    return trimmed(at(lines(line, line))).starts_with('#') && !quoted_lines_.contains(line);
}

// If a file has [a.b] but no [a], the table `a` begins where `b` does and has no header of its own.
bool TomlText::has_header(const toml::table& table) const {
    for (const auto& [key, inner] : table)
        if (inner.source().begin == table.source().begin) return false;
    return bytes_[offset_of(table.source().begin)] == '[';
}

std::vector<const toml::node*> TomlText::values_of(const toml::table& table) const {
    std::vector<const toml::node*> values;
    for (const auto& [key, node] : table) {
        const toml::table* inner = node.as_table();
        if (inner == nullptr || inner->is_inline())
            values.push_back(&node);
        else if (!has_header(*inner))
            std::ranges::copy(values_of(*inner), std::back_inserter(values));
    }
    std::ranges::sort(values, [](const toml::node* a, const toml::node* b) {
        return a->source().begin < b->source().begin;
    });
    return values;
}

void TomlText::splice(Span span, const std::string& text) {
    bytes_.replace(span.from, span.to - span.from, text);
    parse();
}

void TomlText::replace(const toml::node& node, const std::string& value) {
    splice(span_of(node), value);
}

void TomlText::add(const toml::table& table, const std::string& pair, const toml::table& near) {
    const auto values = values_of(values_of(near).empty() ? table : near);
    if (table.is_inline()) {
        if (values.empty()) return replace(table, "{ " + pair + " }");
        const std::size_t end = span_of(*values.back()).to;
        return splice({end, end}, ", " + pair);
    }
    const toml::source_region& last = values.empty() ? table.source() : values.back()->source();
    const Span before = lines(last.begin.line - 1, (values.empty() ? last.begin : last.end).line - 1);
    const std::string_view indent = at(before).substr(0, at(before).find_first_not_of(" \t"));
    splice({before.to, before.to}, std::string(indent) + pair + newline_);
}

void TomlText::erase(const toml::node& node) {
    const Span value = span_of(node);
    if (const char next = bytes_[skip_space(bytes_, value.to)]; next == ',' || next == '}')
        return erase_between_braces(value);
    const Span whole = lines(node.source().begin.line - 1, node.source().end.line - 1);
    splice({whole.from, std::min(whole.to, bytes_.find('#', value.to))}, "");
}

void TomlText::erase_between_braces(Span value) {
    // Scan backwards over the key, which may contain any character inside quotes.
    std::size_t before = value.from - 1;
    for (char quote = 0; quote != 0 || (bytes_[before] != ',' && bytes_[before] != '{'); --before) {
        const char c = bytes_[before];
        if (quote == 0 && (c == '"' || c == '\''))
            quote = c;
        else if (c == quote && bytes_[before - 1] != '\\')
            quote = 0;
    }
    const std::size_t after = skip_space(bytes_, value.to);
    if (bytes_[before] == ',') return splice({before, value.to}, "");
    if (bytes_[after] == '}') return splice({before + 1, after}, "");
    splice({skip_space(bytes_, before + 1), skip_space(bytes_, after + 1)}, "");
}

const toml::table& TableText::table() const {
    return *find_key(file_.root(), array_)->as_array()->at(index_).as_table();
}

void TableText::set(const std::string& key, const std::string& value) {
    if (const toml::node* node = find(key)) return file_.replace(*node, value);
    file_.add(table(), fmt::format("{} = {}", key, value), table());
}

void TableText::add(const std::string& inner, const std::string& key, const std::string& value) {
    const std::string pair = fmt::format("{} = {}", toml_key(key), value);
    for (const auto& [name, node] : table()) {
        if (&node != find(inner)) continue;
        const toml::table& within = *node.as_table();
        if (within.is_inline() || file_.has_header(within)) return file_.add(within, pair, within);
        return file_.add(table(), fmt::format("{}.{}", name.str(), pair), within);
    }
    set(inner, "{ " + pair + " }");
}

void TableText::erase(const std::string& key) {
    if (const toml::node* node = find(key)) file_.erase(*node);
}

}  // namespace cleave
