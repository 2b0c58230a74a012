#pragma once

#include <toml++/toml.h>

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <utility>

#include "core/error.hpp"
#include "core/range.hpp"
#include "core/strings.hpp"
#include "language/expression.hpp"

namespace cleave {

/// Parses TOML, or throws an Error with a location.
toml::table parse_toml(std::string_view text, const std::string& file);

/// Parses the `//@ key = value` comments in OpenCL C as TOML.
toml::table parse_directives(std::string_view source, const std::string& file);

SourceLocation origin_of(const toml::node& node);

/// Throws an Error that has the node's location.
[[noreturn]] void fail_at(const toml::node& node, std::string_view message);

/// Returns the strings in an array. A single string counts as a list of one.
Strings texts_of(const toml::node& node, std::string_view key);

/// Returns a parameter's value as text that Parameter::parse can read.
std::string value_text(const toml::node& node);

Expression expression_of(const toml::node& node, std::string_view key);

/// Returns a table's values with their full dotted keys, so that `a.b = 1` means the same as `"a.b" = 1`.
std::vector<std::pair<std::string, const toml::node*>> entries_of(const toml::node& table,
                                                                  std::string_view key);

/// Calls `read`, and adds the node's location to any Error that it throws. An error that has a location
/// already, such as a mistake in a kernel that the node names, keeps its diagnostics.
template <typename Read>
auto with_location(const toml::node& node, Read read) {
    try {
        return read();
    } catch (const Error& error) {
        if (!error.location()) fail_at(node, error.what());
        throw Error(error.diagnostics(), fmt::format("{}: {}", origin_of(node).text(), error.what()));
    }
}

/// Throws if the `format` key is invalid or too new for this release. Call it before reading other keys,
/// because a newer format may have keys that are unknown here.
void check_format(const toml::table& file, bool required);

/// Reads a TOML table that may hold only the given keys, in any letter case. It borrows the table. Each typed
/// getter returns nothing if its key is absent, and throws if the value has the wrong type.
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
