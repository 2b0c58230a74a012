#pragma once

#include <imgui.h>

#include <optional>

#include "display/window.hpp"
#include "gui/actions.hpp"
#include "gui/layout_state.hpp"
#include "gui/panel_content.hpp"

// This header declares what the rest of the window sees of the code editor.
namespace cleave::ui {

enum class KeyCommand;

/// Shows the editor, and puts the caret in it.
void focus_code(LayoutState& layout);
/// Opens the editor if the controller has asked for that. Call this before handling keys.
void follow_code_request(const PanelContent& content, LayoutState& layout);

/// Handles a key while the caret is in the editor. Returns false if it is a shortcut of the window instead.
bool handle_code_key(const Key& key, const PanelContent& content, LayoutState& layout, Actions& actions);
/// Performs one of the commands of the Code menu.
void perform_code_command(KeyCommand command, const std::string& key, const PanelContent& content,
                          LayoutState& layout, Actions& actions);

/// Draws the editor in that area.
void code_panes(const PanelContent& content, LayoutState& layout, ImVec2 low, ImVec2 size, Actions& actions);
/// Chooses and marks the pixel whose values the editor shows. The last ImGui item is the picture.
void code_on_picture(const PanelContent& content, LayoutState& layout, std::optional<Rect> hovered_pixel);
CodeQuery code_query(const PanelContent& content, LayoutState& layout);

}  // namespace cleave::ui
