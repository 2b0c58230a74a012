#pragma once

#include "core/image/viewport.hpp"
#include "gui/actions.hpp"
#include "gui/explore/explore_state.hpp"
#include "gui/panel_content.hpp"

// Each of these tabs fills the rest of the current ImGui window. They require that `content.plan` is not
// null.
namespace cleave::ui {

/// Draws a picture for each value of one parameter, or for each pair of values of two.
void sheet_tab(const PanelContent& content, ExploreState& state, const Viewport& viewport, Actions& actions);

/// Draws the chain's presets as pictures, and the field that adds one.
void snapshots_tab(const PanelContent& content, ExploreState& state, Actions& actions);

/// Draws the values along the line as a chart, with the line's ends and a readout.
void profile_tab(const PanelContent& content, ExploreState& drawer);

/// Draws the line on the picture, which is at `place` in the framebuffer, and lets the user drag it. The last
/// ImGui item must be the picture.
void profile_on_picture(const PanelContent& content, ProfileState& state, Rect place);

}  // namespace cleave::ui
