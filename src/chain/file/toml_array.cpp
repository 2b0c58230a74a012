#include "chain/file/toml_array.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <map>
#include <regex>
#include <string_view>
#include <vector>

namespace cleave {
namespace {

using TextSpan = TomlText::Span;

/// The ways in which a file can write an array of tables.
enum class ArrayStyle {
    Headers,      ///< each table has a [[name]] header
    OwnLines,     ///< each {…} has its lines to itself
    SharedLines,  ///< any other layout between [ and ]
};

/// The text of an array of tables in a file. It is valid only until the file changes.
class ArrayText {
public:
    ArrayText(const TomlText& file, const std::string& array) : file_(file), key_(array) {
        for (const auto& [key, node] : file.root()) {
            if (&node != find_key(file.root(), array)) continue;
            key_ = key.str();
            for (const toml::node& table : *node.as_array()) tables_.push_back(table.as_table());
        }
        if (tables_.empty() || !tables_[0]->is_inline()) return;
        const bool are_apart =
            std::ranges::all_of(tables_, [&](const toml::table* table) { return has_own_lines(*table); });
        style_ = are_apart ? ArrayStyle::OwnLines : ArrayStyle::SharedLines;
    }

    ArrayStyle style() const { return style_; }

    Strings texts() const {
        return strings_of(tables_, [&](const toml::table* table) { return text_of(*table); });
    }

    /// Returns where a table's text is. There are several spans only if other tables lie between a [[table]]
    /// and one of its [table.subtable] sections.
    std::vector<TextSpan> spans_of(std::size_t index) const { return spans_of(*tables_[index]); }

    /// Converts a table's text, which may come from any file, to this array's style and line endings.
    std::string restyled(const std::string& text) const {
        const bool has_header = text[skip_space(text, 0)] == '[';
        const TomlText source(has_header ? text
                                         : fmt::format("{} = [\n{}\n]", key_, text.empty() ? "{}" : text));
        const ArrayText own(source, key_);
        const ArrayStyle style = has_header             ? ArrayStyle::Headers
                                 : text.ends_with('\n') ? ArrayStyle::OwnLines
                                                        : ArrayStyle::SharedLines;
        const bool fits = !text.empty() && style == style_ && own.key_ == key_;
        const std::string styled = fits ? text : rewritten(own);
        static const std::regex line_end("\r?\n");
        return std::regex_replace(styled, line_end, file_.newline());
    }

private:
    bool has_own_lines(const toml::table& table) const {
        const TextSpan braces = file_.span_of(table),
                       lines = file_.lines(table.source().begin.line - 1, table.source().end.line - 1);
        const std::size_t next = skip_space(file_.bytes(), braces.to);
        const bool has_comma = file_.bytes()[next] == ',';
        return trimmed(file_.at({lines.from, braces.from})).empty() &&
               (has_comma ? next < lines.to && skip_space(file_.bytes(), next + 1) >= lines.to
                          : next >= lines.to);
    }

    TextSpan with_comments_above(std::size_t first, std::size_t last) const {
        while (first > 0 && file_.is_comment(first - 1)) --first;
        return file_.lines(first, last);
    }

    /// Adds the spans of a table and its subtables. Comments just below a table belong to it, unless they are
    /// also just above the next header.
    void add_sections(const toml::table& table, std::map<std::size_t, std::size_t>& sections) const {
        for (const auto& [key, node] : table)
            if (node.is_table() && !node.as_table()->is_inline()) add_sections(*node.as_table(), sections);
        if (!file_.has_header(table)) return;
        const auto values = file_.values_of(table);
        const std::size_t first = table.source().begin.line - 1,
                          last = values.empty() ? first : values.back()->source().end.line - 1;
        std::size_t after = last + 1;
        while (after < file_.line_count() && file_.is_comment(after)) ++after;
        const bool meets_header =
            after < file_.line_count() && !trimmed(file_.at(file_.lines(after, after))).empty();
        const TextSpan section = with_comments_above(first, meets_header ? last : after - 1);
        sections[section.from] = section.to;
    }

    std::vector<TextSpan> spans_of(const toml::table& table) const {
        if (style_ == ArrayStyle::SharedLines) return {file_.span_of(table)};
        if (style_ == ArrayStyle::OwnLines)
            return {with_comments_above(table.source().begin.line - 1, table.source().end.line - 1)};
        std::map<std::size_t, std::size_t> sections;
        add_sections(table, sections);
        std::vector<TextSpan> spans;
        for (const auto& [from, to] : sections) {
            if (!spans.empty() && skip_space(file_.bytes(), spans.back().to) >= from)
                spans.back().to = to;
            else
                spans.push_back({from, to});
        }
        return spans;
    }

    /// Returns a table's text. In the OwnLines style it always includes a comma, so that it is valid at any
    /// position.
    std::string text_of(const toml::table& table) const {
        const std::vector<TextSpan> spans = spans_of(table);
        std::string text;
        for (const TextSpan span : spans) text += file_.at(span);
        if (const std::size_t end = file_.span_of(table).to;
            style_ == ArrayStyle::OwnLines && file_.bytes()[skip_space(file_.bytes(), end)] != ',')
            text.insert(end - spans[0].from, ",");
        return text;
    }

    /// Returns a table's "key = value" pairs in the file's order, and records the span of each value in
    /// `values`.
    Strings pairs_of(const toml::table& table, std::map<std::size_t, std::size_t>& values) const {
        std::map<std::size_t, std::string> pairs;
        for (const auto& [key, node] : table) {
            const TextSpan span = file_.span_of(node);
            const bool is_value = !node.is_table() || node.as_table()->is_inline();
            if (is_value) values[span.from] = span.to;
            pairs[span.from] =
                toml_key(std::string(key.str())) + " = " +
                (is_value ? std::string(file_.at(span)) : in_braces(pairs_of(*node.as_table(), values)));
        }
        return strings_of(pairs, [](const auto& pair) { return pair.second; });
    }

    static std::string in_braces(const Strings& pairs) {
        return pairs.empty() ? "{}" : fmt::format("{{ {} }}", fmt::join(pairs, ", "));
    }

    /// Rewrites the only table of `other` in this array's style, with all its comments moved above it.
    std::string rewritten(const ArrayText& other) const {
        const std::string& source = other.file_.bytes();
        std::map<std::size_t, std::size_t> values;
        const Strings pairs = other.pairs_of(*other.tables_[0], values);
        std::string text, indent;
        if (style_ == ArrayStyle::OwnLines) {
            const std::size_t line = tables_[0]->source().begin.line - 1;
            indent = file_.at({file_.lines(line, line).from, file_.span_of(*tables_[0]).from});
        }
        for (std::size_t i = 0; i < source.size(); ++i) {
            if (const auto value = values.find(i); value != values.end()) {
                i = value->second - 1;
            } else if (source[i] == '#') {
                const std::size_t end = source.find('\n', i);
                text += indent + source.substr(i, end + 1 - i);
                i = end;
            }
        }
        if (style_ == ArrayStyle::SharedLines) return text + in_braces(pairs);
        if (style_ == ArrayStyle::OwnLines) return text + indent + in_braces(pairs) + ",\n";
        text += fmt::format("[[{}]]\n", key_);
        for (const std::string& pair : pairs) text += pair + '\n';
        return text;
    }

    const TomlText& file_;
    std::string key_;
    std::vector<const toml::table*> tables_;
    ArrayStyle style_ = ArrayStyle::Headers;
};

/// Returns the tables that go in each old table's position. The tables that remain fill the positions that
/// they held before, in their new order. New tables take the positions of removed ones, and when those run
/// out, each follows the table before it.
std::vector<Strings> assign_positions(const Strings& old, const Strings& wanted) {
    const auto is_in = [](const Strings& texts, const std::string& text) {
        return std::ranges::find(texts, text) != texts.end();
    };
    auto new_tables = std::ranges::count_if(wanted, [&](const auto& text) { return !is_in(old, text); });
    std::vector<std::size_t> positions;
    std::ptrdiff_t vacated = 0;
    for (std::size_t i = 0; i < old.size(); ++i) {
        const bool stays = is_in(wanted, old[i]);
        if (!stays && vacated == new_tables) continue;
        vacated += stays ? 0 : 1;
        positions.push_back(i);
    }
    std::vector<Strings> contents(old.size());
    std::size_t taken = 0;
    for (const std::string& text : wanted) {
        if (is_in(old, text) || vacated-- > 0) taken = std::min(taken + 1, positions.size());
        contents[positions[std::max<std::size_t>(taken, 1) - 1]].push_back(text);
    }
    return contents;
}

/// Erases a table's text, with the blank line or the comma that separated it from its neighbour.
void erase_table(std::string& text, TextSpan span, ArrayStyle style, const std::string& newline) {
    if (style == ArrayStyle::SharedLines) {
        const std::size_t next = skip_space(text, span.to),
                          before = text.find_last_not_of(' ', span.from - 1);
        if (text[next] == ',')
            text.erase(next, text.find_first_not_of(' ', next + 1) - next);
        else if (text[before] == ',')
            span.from = before;
    } else if (std::string_view(text).substr(0, span.from).ends_with(newline + newline) &&
               (span.to == text.size() || std::string_view(text).substr(span.to).starts_with(newline))) {
        span.from -= newline.size();
    }
    text.erase(span.from, span.to - span.from);
}

}  // namespace

Strings table_texts(const TomlText& file, const std::string& array) {
    return ArrayText(file, array).texts();
}

void arrange_tables(TomlText& file, const std::string& array, const Strings& texts) {
    const ArrayText before(file, array);
    const Strings old = before.texts();
    if (texts == old) return;
    const ArrayStyle style = before.style();
    if (texts.empty() && style != ArrayStyle::Headers) return file.erase(*find_key(file.root(), array));

    const Strings wanted = strings_of(texts, [&](const std::string& text) {
        return std::ranges::count(old, text) > 0 ? text : before.restyled(text);
    });
    const std::string& newline = file.newline();
    const std::string between = style == ArrayStyle::Headers    ? newline
                                : style == ArrayStyle::OwnLines ? ""
                                                                : ", ";
    std::string text = file.bytes();
    if (old.empty()) {
        text +=
            fmt::format("{}{}", text.ends_with(newline + newline) ? "" : newline, fmt::join(wanted, between));
        return file.splice({0, file.bytes().size()}, text);
    }
    const std::vector<Strings> contents = assign_positions(old, wanted);
    for (std::size_t i = old.size(); i-- > 0;) {
        if (contents[i] == Strings{old[i]}) continue;
        const std::vector<TextSpan> spans = before.spans_of(i);
        for (std::size_t part = spans.size(); part-- > (contents[i].empty() ? 0 : 1);)
            erase_table(text, spans[part], style, newline);
        if (!contents[i].empty())
            text.replace(spans[0].from, spans[0].to - spans[0].from,
                         fmt::format("{}", fmt::join(contents[i], between)));
    }
    file.splice({0, file.bytes().size()}, text);
}

}  // namespace cleave
