#pragma once

#include <toml++/toml.h>

#include <set>
#include <string>

#include "core/strings.hpp"

// Changes TOML where it stands, since a parser keeps no comments to write back.
namespace cleave {

std::string toml_string(const std::string& text);
std::string toml_key(const std::string& key);
std::string toml_list(const Strings& items);
std::string toml_strings(const Strings& texts);

/// The value of that key, in any letter case; null if there is none.
const toml::node* find_key(const toml::table& table, const std::string& key);

/// A file's text, and where its values are. A change leaves all other bytes alone, whichever way the file
/// spells its tables. Nodes last until the next change.
class TomlText {
public:
    struct Span {
        std::size_t from, to;
    };

    explicit TomlText(const std::string& text);

    std::string text() const;
    const toml::table& root() const { return root_; }

    /// `value` and `pair` are TOML.
    void replace(const toml::node& node, const std::string& value);
    /// Into `table`, which has braces or a header. It goes after the values of `near`, if that has any.
    void add(const toml::table& table, const std::string& pair, const toml::table& near);
    /// A value or an empty table, but not a comment beside it.
    void erase(const toml::node& node);

    bool has_header(const toml::table& table) const;

    /// Those between its braces or under its header, in order, with those of its dotted keys.
    std::vector<const toml::node*> values_of(const toml::table& table) const;

    // Places are in bytes, and lines count from 0. Here the text has no byte order mark, and ends its last
    // line.
    const std::string& bytes() const { return bytes_; }
    const std::string& newline() const { return newline_; }
    Span span_of(const toml::node& node) const;
    Span lines(std::size_t first, std::size_t last) const { return {starts_[first], starts_[last + 1]}; }
    std::size_t line_count() const { return starts_.size() - 1; }
    std::string_view at(Span span) const {
        return std::string_view(bytes_).substr(span.from, span.to - span.from);
    }
    bool is_comment(std::size_t line) const;
    void splice(Span span, const std::string& text);

private:
    void parse();
    void note_quoted_lines(const toml::node& node);
    std::size_t offset_of(toml::source_position position) const;
    void erase_between_braces(Span value);

    std::string mark_, bytes_, newline_;
    bool ends_its_last_line_;
    toml::table root_;
    std::vector<std::size_t> starts_;     // of each line, and of one after the last
    std::set<std::size_t> quoted_lines_;  // those that begin inside a string
};

/// The first place from `offset` on that is neither space nor comment.
std::size_t skip_space(std::string_view text, std::size_t offset);

/// One table of an array such as [[stage]], to change by its keys. It borrows the file.
class TableText {
public:
    TableText(TomlText& file, std::string array, std::size_t index)
        : file_(file), array_(std::move(array)), index_(index) {}

    TomlText& file() const { return file_; }
    const toml::node* find(const std::string& key) const { return find_key(table(), key); }

    /// `value` is TOML.
    void set(const std::string& key, const std::string& value);
    /// A new key of the table `inner`, which is made if need be.
    void add(const std::string& inner, const std::string& key, const std::string& value);
    void erase(const std::string& key);

private:
    const toml::table& table() const;

    TomlText& file_;
    std::string array_;
    std::size_t index_;
};

}  // namespace cleave
