#pragma once

#include <string>

#include "gui/layout_state.hpp"

// The keyboard belongs to the picture, where letters are shortcuts; or to the editor; or to a panel, where
// ImGui's navigation moves between the controls.
namespace cleave::ui {

/// Moves the keyboard to the next or the previous part of the window that is in view.
void move_focus(LayoutState& layout, int places);

/// Returns whether a panel uses that key, which then is no shortcut.
bool is_navigation_key(const std::string& key);

/// Follows clicks, switches ImGui's navigation on or off, and draws a ring around the control that has the
/// keyboard. Call this after all the panes.
void update_focus(LayoutState& layout);

}  // namespace cleave::ui
