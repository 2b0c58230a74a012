#include "core/error.hpp"

#include <fmt/ranges.h>

namespace cleave {

Error::Error(Diagnostics diagnostics, const std::string& text)
    : std::runtime_error(text), diagnostics_(std::make_shared<const Diagnostics>(std::move(diagnostics))) {}

Error::Error(const Diagnostic& diagnostic)
    : Error(Diagnostics{diagnostic},
            (diagnostic.location ? diagnostic.location->text() + ": " : "") + diagnostic.message) {}

CodeError::CodeError(const Diagnostics& diagnostics)
    : Error(diagnostics, fmt::format("{}", fmt::join(lines_of(diagnostics), "\n"))) {}

}  // namespace cleave
