#pragma once

#include <toml++/toml.h>

#include <string>

#include "core/names.hpp"

// Changes TOML where it stands, since a parser keeps no comments to write back.
namespace cleave {

std::string toml_string(const std::string& text);
std::string toml_list(const Names& items);
std::string toml_strings(const Names& texts);

/// One [[table]] of a file: the comments right above it, its header, and its keys.
class TableText {
public:
    explicit TableText(std::string text);

    /// In any letter case. What it returns lasts until the next change.
    const toml::node* find(const std::string& key) const;
    const toml::node* find(const std::string& table, const std::string& key) const;

    /// `value` is TOML.
    void set(const std::string& key, const std::string& value);
    void set(const std::string& table, const std::string& key, const std::string& value);
    void erase(const std::string& key);
    void erase(const std::string& table, const std::string& key);

    const std::string& text() const { return text_; }

private:
    const toml::table& table() const;
    std::size_t offset_of(toml::source_position position) const;
    std::size_t end_of_line(const toml::node& node) const;
    void splice(std::size_t from, std::size_t to, const std::string& text);
    void erase_line(const toml::node& node);
    void replace(const toml::node& node, const std::string& value);

    std::string text_;
    toml::table parsed_;
};

/// A file cut at its [[tables]] and [tables].
struct TomlText {
    struct Part {
        std::string array;  ///< in lower case
        std::string text;   ///< as TableText takes it
        std::string after;  ///< blank lines, and comments that stand apart
    };

    std::string head;
    std::vector<Part> parts;
};

/// `text` has a newline, and no carriage return, at the end of each line. Arrays that are written
/// inline become [[tables]], and their comments move to the head.
TomlText cut_at_tables(const std::string& text);

}  // namespace cleave
