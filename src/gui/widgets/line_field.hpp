#pragma once

#include <string_view>

#include "display/window.hpp"
#include "editor/text_keys.hpp"

// A line field is a text field that gets its keys from its owner, in the order of typing. ImGui's own field
// takes a few frames to get the focus, and would lose what is typed straight after a shortcut.
namespace cleave::ui {

/// Returns a context whose clipboard is the desktop's.
TextKeyContext clipboard_context();

/// Applies a key to a field, and returns whether it is a key that fields use.
bool edit_line(TextEditor& field, const Key& key);

/// Draws a field, with the hint in it while it is empty. Returns whether it was clicked.
bool line_field(TextEditor& field, std::string_view hint, float width, bool has_focus);

}  // namespace cleave::ui
