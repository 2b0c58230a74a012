#pragma once

#include <toml++/toml.h>

#include <set>
#include <string>

#include "core/strings.hpp"

// Edits TOML text in place, because the parser drops comments and so could not write them back.
namespace cleave {

std::string toml_string(const std::string& text);
std::string toml_key(const std::string& key);
std::string toml_list(const Strings& items);
std::string toml_strings(const Strings& texts);

/// Returns the value of a key, ignoring letter case, or null if there is none.
const toml::node* find_key(const toml::table& table, const std::string& key);

/// The text of a TOML file, together with its parsed nodes. An edit leaves all other bytes unchanged,
/// whichever style of table the file uses. Every edit invalidates the nodes.
class TomlText {
public:
    /// A range of byte offsets. `to` is one past the end.
    struct Span {
        std::size_t from, to;
    };

    explicit TomlText(const std::string& text);

    std::string text() const;
    const toml::table& root() const { return root_; }

    /// Replaces a node's text with `value`, which is TOML.
    void replace(const toml::node& node, const std::string& value);
    /// Adds the TOML `pair` to `table`, which must have braces or a header. The pair goes after the values of
    /// `near`, if that has any.
    void add(const toml::table& table, const std::string& pair, const toml::table& near);
    /// Removes a value or an empty table, but keeps a comment beside it.
    void erase(const toml::node& node);

    bool has_header(const toml::table& table) const;

    /// Returns the values between a table's braces or under its header, in order, including those with dotted
    /// keys.
    std::vector<const toml::node*> values_of(const toml::table& table) const;

    // The functions below use byte offsets, and count lines from 0. Their text has no byte order mark, and
    // always ends with a newline.
    const std::string& bytes() const { return bytes_; }
    const std::string& newline() const { return newline_; }
    Span span_of(const toml::node& node) const;
    Span lines(std::size_t first, std::size_t last) const {
        return {line_starts_[first], line_starts_[last + 1]};
    }
    std::size_t line_count() const { return line_starts_.size() - 1; }
    std::string_view at(Span span) const {
        return std::string_view(bytes_).substr(span.from, span.to - span.from);
    }
    bool is_comment(std::size_t line) const;
    void splice(Span span, const std::string& text);

private:
    void parse();
    void record_quoted_lines(const toml::node& node);
    std::size_t offset_of(toml::source_position position) const;
    void erase_between_braces(Span value);

    std::string byte_order_mark_, bytes_, newline_;
    bool ends_with_newline_;
    toml::table root_;
    std::vector<std::size_t> line_starts_;  // the offset of each line, and of the end of the text
    std::set<std::size_t> quoted_lines_;    // the lines that begin inside a multi-line string
};

/// Returns the first offset, from `offset` on, that is not in white space or a comment.
std::size_t skip_space(std::string_view text, std::size_t offset);

/// Edits one table of an array, such as a [[stage]], by key. It borrows the file.
class TableText {
public:
    TableText(TomlText& file, std::string array, std::size_t index)
        : file_(file), array_(std::move(array)), index_(index) {}

    TomlText& file() const { return file_; }
    const toml::node* find(const std::string& key) const { return find_key(table(), key); }

    /// Sets a key to `value`, which is TOML.
    void set(const std::string& key, const std::string& value);
    /// Adds a key to the subtable `inner`, creating the subtable if needed.
    void add(const std::string& inner, const std::string& key, const std::string& value);
    void erase(const std::string& key);

private:
    const toml::table& table() const;

    TomlText& file_;
    std::string array_;
    std::size_t index_;
};

}  // namespace cleave
