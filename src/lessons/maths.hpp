#pragma once

#include <string_view>

#include "lessons/styled_text.hpp"

namespace cleave {

/// Converts a TeX formula to one line of text with subscripts and superscripts. A fraction becomes a/b, and
/// a command that is not known becomes its name. Throws if the formula is nested too deeply.
StyledText typeset_maths(std::string_view tex);

}  // namespace cleave
