#include "pipeline/toml_text.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <map>

#include <span>
#include <sstream>

namespace cleave {
namespace {

const toml::node* find_in(const toml::node* table, const std::string& wanted) {
    if (table == nullptr || !table->is_table()) return nullptr;
    if (const toml::node* exact = table->as_table()->get(wanted)) return exact;
    for (const auto& [key, node] : *table->as_table())
        if (lower_case(key.str()) == lower_case(wanted)) return &node;
    return nullptr;
}

Names lines_of(const std::string& text) {
    Names lines;
    std::istringstream stream(text);
    for (std::string line; std::getline(stream, line);) lines.push_back(line + '\n');
    return lines;
}

bool is_comment(const std::string& line) {
    return trimmed(line).starts_with('#');
}

std::string with_table_headers(const std::string& text) {
    toml::table root = toml::parse(text);
    std::ostringstream rewritten;
    char quote = 0;
    for (std::size_t i = 0; i < text.size(); ++i) {
        if (quote == 0 && text[i] == '#') {
            const std::size_t end = text.find('\n', i);
            rewritten << text.substr(i, end + 1 - i);
            i = end;
        } else if (quote == '"' && text[i] == '\\') {
            ++i;
        } else if (text[i] == quote || (quote == 0 && (text[i] == '"' || text[i] == '\''))) {
            quote = quote == 0 ? text[i] : '\0';
        }
    }
    for (auto&& [key, node] : root)
        if (node.is_array_of_tables())
            for (toml::node& item : *node.as_array()) item.as_table()->is_inline(false);
    rewritten << toml::toml_formatter(root, toml::format_flags::allow_unicode_strings) << '\n';
    return rewritten.str();
}

}  // namespace

std::string toml_string(const std::string& text) {
    std::ostringstream stream;
    stream << toml::toml_formatter(toml::value<std::string>(text), toml::format_flags::allow_unicode_strings);
    return stream.str();
}

std::string toml_list(const Names& items) {
    return fmt::format("[{}]", fmt::join(items, ", "));
}

std::string toml_strings(const Names& texts) {
    return toml_list(names_of(texts, toml_string));
}

TableText::TableText(std::string text) : text_(std::move(text)), parsed_(toml::parse(text_)) {}

const toml::table& TableText::table() const {
    return *parsed_.cbegin()->second.as_array()->front().as_table();
}

const toml::node* TableText::find(const std::string& key) const {
    return find_in(&table(), key);
}

const toml::node* TableText::find(const std::string& table, const std::string& key) const {
    return find_in(find(table), key);
}

void TableText::set(const std::string& key, const std::string& value) {
    if (const toml::node* node = find(key)) return replace(*node, value);
    // After the last of the table's own values, which come before any [table.within].
    std::size_t end = end_of_line(table());
    for (const auto& [name, node] : table())
        if (!node.is_table() || node.as_table()->is_inline()) end = std::max(end, end_of_line(node));
    splice(end, end, fmt::format("{} = {}\n", key, value));
}

void TableText::set(const std::string& table, const std::string& key, const std::string& value) {
    if (const toml::node* node = find(table, key)) return replace(*node, value);
    const toml::table* inner = find(table) != nullptr ? find(table)->as_table() : nullptr;
    const std::string pair = fmt::format("{} = {}", key, value);
    if (inner == nullptr || (inner->is_inline() && inner->empty())) return set(table, "{ " + pair + " }");
    const toml::node* last = inner;
    for (const auto& [name, node] : *inner)
        if (last == inner || last->source().end < node.source().end) last = &node;
    if (inner->is_inline())
        return splice(offset_of(last->source().end), offset_of(last->source().end), ", " + pair);
    const std::size_t line = offset_of({inner->source().begin.line, 1});
    const std::string_view heading = trimmed(std::string_view(text_).substr(line));
    const std::string dotted =
        heading.starts_with('[') ? "" : std::string(heading.substr(0, heading.find('.') + 1));
    splice(end_of_line(*last), end_of_line(*last), dotted + pair + '\n');
}

void TableText::erase(const std::string& key) {
    if (const toml::node* node = find(key)) erase_line(*node);
}

void TableText::erase(const std::string& table, const std::string& key) {
    const toml::table& inner = *find(table)->as_table();
    if (!inner.is_inline()) return erase_line(*find(table, key));
    std::map<std::size_t, std::string> kept;
    for (const auto& [name, node] : inner) {
        const std::size_t from = offset_of(node.source().begin);
        if (name != key)
            kept[from] =
                fmt::format("{} = {}", name.str(), text_.substr(from, offset_of(node.source().end) - from));
    }
    replace(inner,
            kept.empty()
                ? "{}"
                : fmt::format("{{ {} }}",
                              fmt::join(names_of(kept, [](const auto& pair) { return pair.second; }), ", ")));
}

/// But for its comment.
void TableText::erase_line(const toml::node& node) {
    const std::size_t comment = text_.find('#', offset_of(node.source().end));
    splice(offset_of({node.source().begin.line, 1}), std::min(end_of_line(node), comment), "");
}

// Columns count characters, not bytes.
std::size_t TableText::offset_of(toml::source_position position) const {
    std::size_t offset = 0;
    for (toml::source_index line = 1; line < position.line; ++line) offset = text_.find('\n', offset) + 1;
    for (toml::source_index column = 1; column < position.column; ++column)
        for (++offset; offset < text_.size() && (text_[offset] & 0xc0) == 0x80;) ++offset;
    return offset;
}

/// Of a value's last line, or of a table's header.
std::size_t TableText::end_of_line(const toml::node& node) const {
    const bool has_header = node.is_table() && !node.as_table()->is_inline();
    return offset_of({(has_header ? node.source().begin : node.source().end).line + 1, 1});
}

void TableText::splice(std::size_t from, std::size_t to, const std::string& text) {
    parsed_ = toml::parse(text_.replace(from, to - from, text));
}

void TableText::replace(const toml::node& node, const std::string& value) {
    splice(offset_of(node.source().begin), offset_of(node.source().end), value);
}

TomlText cut_at_tables(const std::string& text) {
    const toml::table root = toml::parse(text);
    const Names lines = lines_of(text);
    std::map<std::size_t, std::string> starts;
    const auto add_start = [&](const toml::node& table, std::string_view name) {
        std::size_t start = table.source().begin.line - 1;
        while (start > 0 && is_comment(lines[start - 1])) --start;
        starts[start] = lower_case(name);
    };
    for (const auto& [key, node] : root) {
        if (node.is_table() && trimmed(lines[node.source().begin.line - 1]).starts_with('['))
            add_start(node, key.str());
        if (!node.is_array_of_tables()) continue;
        for (const toml::node& item : *node.as_array()) {
            if (item.as_table()->is_inline()) return cut_at_tables(with_table_headers(text));
            add_start(item, key.str());
        }
    }
    const auto between = [&](std::size_t first, std::size_t end) {
        return fmt::format("{}", fmt::join(std::span(lines).subspan(first, end - first), ""));
    };
    starts[lines.size()] = "";
    TomlText cut{between(0, starts.begin()->first)};
    for (auto start = starts.begin(); !start->second.empty(); ++start) {
        const std::size_t next = std::next(start)->first;
        std::size_t end = next;
        for (std::size_t i = next; is_comment(lines[i - 1]) || trimmed(lines[i - 1]).empty(); --i)
            if (!is_comment(lines[i - 1])) end = i - 1;
        cut.parts.push_back({start->second, between(start->first, end), between(end, next)});
    }
    return cut;
}

}  // namespace cleave
