#pragma once

#include "gui/actions.hpp"
#include "gui/explore/explore_state.hpp"
#include "gui/panel_content.hpp"

namespace cleave::ui {

/// Draws the chain as boxes and wires, in the rest of the current ImGui window.
void graph_tab(const PanelContent& content, ExploreState& state, Actions& actions);

/// Opens the search, above the last ImGui item, for a stage to put after the one that is shown. Call it in
/// the same ImGui window as `graph_tab`.
void begin_adding_after_shown_stage(const PanelContent& content, ExploreState& state);

}  // namespace cleave::ui
