#pragma once

#include <imgui.h>

#include <optional>

#include "gui/actions.hpp"
#include "gui/layout_state.hpp"
#include "gui/panel_content.hpp"

namespace cleave::ui {

/// Draws the drawer with the chain's graph, the contact sheet, the snapshots and the profile.
void explore_drawer(const PanelContent& content, LayoutState& layout, ViewSettings& view_settings,
                    Actions& actions);

/// Draws what the drawer adds to the picture. The last ImGui item is the picture itself. Returns whether the
/// drawer uses the left mouse button there, which then does not pan.
bool explore_on_picture(const PanelContent& content, LayoutState& layout, std::optional<Rect> hovered_pixel);

/// Draws a thumbnail as large as fits between two corners, with its shape kept.
void draw_thumbnail(const Texture& thumbnail, ImVec2 low, ImVec2 high);

}  // namespace cleave::ui
