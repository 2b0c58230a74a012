#pragma once

#include "language/stage.hpp"

namespace cleave {

/// Reads the stage called `function` from a file. If `function` is empty, the file must hold only one stage.
/// The name of a kernel's second or later output selects that kernel, with that output as its result. Errors
/// in the body of a pixel function are not thrown here, since they can depend on the type of `Pixel`.
Stage load_stage(StageFile file, std::string_view function, Parser& parser, const Strings& tables);

}  // namespace cleave
