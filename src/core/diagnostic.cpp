#include "core/diagnostic.hpp"

#include <filesystem>

namespace cleave {

std::string SourceLocation::text() const {
    return column > 0 ? fmt::format("{}:{}:{}", file, line, column) : fmt::format("{}:{}", file, line);
}

std::string SourceLocation::short_text() const {
    return fmt::format("{}:{}", std::filesystem::path(file).filename().string(), line);
}

std::string Diagnostic::text() const {
    return fmt::format("{}{}: {}", location ? location->text() + ": " : "",
                       severity == Severity::Error ? "error" : "warning", message);
}

}  // namespace cleave
