#pragma once

#include <string>

#include "editor/text_editor.hpp"

namespace cleave {

/// Makes the number at the caret a parameter, with that number as its default, and returns the parameter's
/// name. If the number is in a helper, the parameter is passed down to it from each stage that calls it. This
/// is one step of undo. It throws, and changes nothing, if the number cannot be a parameter.
std::string turn_number_into_slider(TextEditor& editor);

}  // namespace cleave
