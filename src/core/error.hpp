#pragma once

#include <memory>
#include <optional>
#include <stdexcept>
#include <string>

#include "core/diagnostic.hpp"

namespace cleave {

/// A failure that the user can act on, such as bad input or a device that has stopped. The message names the
/// file or value, the cause and, where there is one, the remedy. The program exits with status 1.
class Error : public std::runtime_error {
public:
    template <typename... Args>
    explicit Error(fmt::format_string<Args...> format, Args&&... args)
        : Error(Diagnostic{.message = fmt::format(format, std::forward<Args>(args)...)}) {}

    /// Makes an error whose `what()` is "file:line: message".
    template <typename... Args>
    Error(const SourceLocation& location, fmt::format_string<Args...> format, Args&&... args)
        : Error(Diagnostic{.location = location,
                           .message = fmt::format(format, std::forward<Args>(args)...)}) {}

    /// `text` is what `what()` returns. There must be at least one diagnostic.
    Error(Diagnostics diagnostics, const std::string& text);

    /// Returns the diagnostics. A failed build may have several, and any other error has one.
    const Diagnostics& diagnostics() const { return *diagnostics_; }
    const std::optional<SourceLocation>& location() const { return diagnostics().front().location; }
    /// Returns the message without its location.
    const std::string& message() const { return diagnostics().front().message; }

    bool operator==(const Error& other) const { return diagnostics() == other.diagnostics(); }

private:
    explicit Error(const Diagnostic& diagnostic);

    std::shared_ptr<const Diagnostics> diagnostics_;  // shared, since copying an exception must not throw
};

/// A mistake in OpenCL C. `what()` reads as a compiler's output does: "file:line: error: message".
class CodeError : public Error {
public:
    explicit CodeError(const Diagnostics& diagnostics);

    template <typename... Args>
    CodeError(const std::optional<SourceLocation>& location, fmt::format_string<Args...> format,
              Args&&... args)
        : CodeError(Diagnostics{
              {Diagnostic::Severity::Error, location, fmt::format(format, std::forward<Args>(args)...)}}) {}
};

/// A command line that is wrong regardless of what the files contain. The program exits with status 2.
class UsageError : public Error {
public:
    using Error::Error;
};

}  // namespace cleave
