#pragma once

#include <toml++/toml.h>

#include <optional>
#include <string>

#include "core/error.hpp"
#include "core/range.hpp"
#include "core/strings.hpp"
#include "language/expression.hpp"

namespace cleave {

/// Throws an Error that begins "file:line".
toml::table parse_toml(std::string_view text, const std::string& file);

/// The `//@ key = value` comments of OpenCL C, as TOML.
toml::table parse_directives(std::string_view source, const std::string& file);

SourceLocation origin_of(const toml::node& node);

/// Throws an Error that begins with the node's "file:line".
[[noreturn]] void fail_at(const toml::node& node, std::string_view message);

/// The strings of an array; a lone string is a list of one.
Strings texts_of(const toml::node& node, std::string_view key);

/// A parameter's value, as Parameter::parse reads it.
std::string value_text(const toml::node& node);

Expression expression_of(const toml::node& node, std::string_view key);

/// The values of a table by their whole keys, so that `a.b = 1` is as `"a.b" = 1`.
std::vector<std::pair<std::string, const toml::node*>> entries_of(const toml::node& table,
                                                                  std::string_view key);

/// Runs `read`, and puts the node's place before any Error.
template <typename Read>
auto located(const toml::node& node, Read read) {
    try {
        return read();
    } catch (const Error& error) {
        fail_at(node, error.what());
    }
}

/// Checks `format` against the newest that this release reads. Call it before looking at other keys,
/// which a later format may have added to.
void check_format(const toml::table& file, bool required);

/// Reads a TOML table that may hold only the keys given, in any letter case. Borrows the table.
class TomlFields {
public:
    TomlFields(const toml::table& table, const Strings& keys);

    const toml::node* find(std::string_view key) const;
    const toml::node& require(std::string_view key) const;

    std::optional<std::string> text(std::string_view key) const;
    std::optional<std::size_t> choice(std::string_view key, const Strings& choices) const;
    std::optional<bool> flag(std::string_view key) const;
    std::optional<double> number(std::string_view key, Range allowed) const;
    std::optional<Expression> expression(std::string_view key) const;
    std::optional<ExpressionPair> pair(std::string_view key) const;
    std::vector<const toml::table*> tables(std::string_view key) const;

private:
    const toml::table& table_;
    std::map<std::string, const toml::node*, std::less<>> nodes_;
};

}  // namespace cleave
