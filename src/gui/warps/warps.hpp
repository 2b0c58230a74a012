#pragma once

#include <string>

#include "gui/actions.hpp"
#include "gui/layout_state.hpp"
#include "gui/panel_content.hpp"

// This header declares what the rest of the window sees of the views of warps.
namespace cleave::ui {

/// Draws the instruments' Warp tab, which fills the current ImGui window.
void warp_tab(const PanelContent& content, LayoutState& layout);

/// Draws a lesson's `warp` block, whose text is `source`.
void warp_block(const std::string& source, const PanelContent& content, LayoutState& layout,
                Actions& actions);

/// Opens the Warp tab. Returns whether it was open already.
bool open_warp_tab(LayoutState& layout);
/// Opens the Warp tab on a line of one of the launches of the variant on show.
void watch_line(const PanelContent& content, LayoutState& layout, const LineCounts& line);

/// Handles one of the keys that move through a warp's steps. If the Warp tab is closed, it only opens it.
void handle_warp_key(const std::string& key, const PanelContent& content, LayoutState& layout);

}  // namespace cleave::ui
