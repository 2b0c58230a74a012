#pragma once

#include <fmt/format.h>

#include <optional>
#include <string>
#include <vector>

#include "core/strings.hpp"

namespace cleave {

/// A place in a user's file. Lines and columns count from 1, and a column of 0 is unknown.
struct SourceLocation {
    static constexpr int member_count = 3;
    std::string file;
    int line = 0, column = 0;

    /// Returns "file:line" or "file:line:column", which editors can follow.
    std::string text() const;
    /// Returns "name:line", with the file's name and not its path.
    std::string short_text() const;
    bool operator==(const SourceLocation&) const = default;
};

/// An error or a warning, as data that a front end can print or mark in an editor.
struct Diagnostic {
    enum class Severity { Warning, Error };

    static constexpr int member_count = 3;
    Severity severity = Severity::Error;
    std::optional<SourceLocation> location;
    std::string message;

    /// Returns the text that a compiler would print: "file:line: warning: message".
    std::string text() const;
    bool operator==(const Diagnostic&) const = default;
};

using Diagnostics = std::vector<Diagnostic>;

inline Diagnostic warning_at(std::optional<SourceLocation> location, std::string message) {
    return {Diagnostic::Severity::Warning, std::move(location), std::move(message)};
}

inline Strings lines_of(const Diagnostics& diagnostics) {
    return strings_of(diagnostics, &Diagnostic::text);
}

}  // namespace cleave
