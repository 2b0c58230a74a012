#pragma once

#include <imgui.h>

#include <optional>
#include <string>

#include "gui/explore/explore_state.hpp"
#include "gui/panel_content.hpp"

// These functions show the pop-up list in which the user looks for a stage to add. Call both in the same
// ImGui window.
namespace cleave::ui {

/// Opens the list so that its bottom left corner is near `corner`.
void open_stage_search(const PanelContent& content, StageSearch& search, ImVec2 corner);

/// Draws the list if it is open. `purpose` says where the stage will go. Returns the reference of the stage
/// that was just picked, if any.
std::optional<std::string> stage_search(StageSearch& search, const std::string& purpose);

}  // namespace cleave::ui
