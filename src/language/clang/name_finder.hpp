#pragma once

#include "language/clang/module_builder.hpp"

namespace cleave {

/// Records where the source mentions its own top-level names, and which of its declarations need the prelude
/// of a pixel stage.
void find_names(clang::ASTContext& context, typed::SourceMap& map);

}  // namespace cleave
