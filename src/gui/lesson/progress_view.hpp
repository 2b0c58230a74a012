#pragma once

#include <imgui.h>

#include <string>

#include "gui/actions.hpp"
#include "gui/panel_content.hpp"

namespace cleave::ui {

/// Draws a line with the milestones of the open lesson, and a button that resets them.
void progress_row(const PanelContent& content, Actions& actions);

/// Draws a word for how far the learner has come in a lesson, so that it ends at `top_right`. It draws
/// nothing for a lesson that has not been begun, and adds no ImGui item.
void progress_badge(const PanelContent& content, const std::string& lesson, ImVec2 top_right);

}  // namespace cleave::ui
