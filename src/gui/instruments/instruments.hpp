#pragma once

#include <imgui.h>

#include <optional>
#include <span>

#include "gui/actions.hpp"
#include "gui/layout_state.hpp"
#include "gui/panel_content.hpp"

// These functions draw the instruments' drawer, which is under the picture, and its tabs. Each draws into the
// current ImGui window.
namespace cleave::ui {

void instruments_drawer(const PanelContent& content, LayoutState& layout, Actions& actions);

/// Draws the open instrument's overlay on the picture. The last ImGui item must be the one that receives the
/// picture's clicks.
void draw_on_picture(const PanelContent& content, LayoutState& layout, std::optional<Rect> hovered_pixel);

// These tabs require that `content.plan` is not null.
void cuts_tab(const PanelContent& content, LayoutState& layout, Actions& actions);
void why_tab(const PanelContent& content);
void timeline_tab(const PanelContent& content, DrawerState& drawer);
void groups_tab(const PanelContent& content, DrawerState& drawer, Actions& actions);
void footprint_tab(const PanelContent& content, const DrawerState& drawer);

/// Draws some of the plan's launches, with buttons to cut or fuse their boundaries. The diagram fills the
/// rest of the window.
void launch_diagram(const PanelContent& content, std::span<const Launch> launches, LayoutState& layout,
                    Actions& actions);

/// Draws a button for each picture that could be placed otherwise, with its bytes and its repeated work.
void placement_row(const PanelContent& content, std::span<const Launch> launches, Actions& actions);

/// Draws the race button, the time bars and a difference picture. Lessons also show this tab.
void race_tab(const PanelContent& content, LayoutState& layout, Actions& actions);

/// A Projection converts pixel coordinates in a picture of size `picture` to ImGui coordinates. The picture
/// is drawn at `place` in the framebuffer.
struct Projection {
    Rect place;
    Size picture;

    ImVec2 operator()(double x, double y) const;
};

void draw_groups(const PanelContent& content, const LayoutState& layout, std::optional<Rect> hovered_pixel);
void draw_footprints(const PanelContent& content, const LayoutState& layout);

/// Returns the median time of one of the plan's launches as the window runs it, or 0 if it has not been timed
/// yet.
double median_ms(const PanelContent& content, const Launch& launch);

/// Returns how many times a launch repeats. A loop that can stop early counts the turns that it last took.
int turns_of(const PanelContent& content, std::size_t launch);

/// Shows the instrument's error message, if it has one. Returns whether it has one.
bool show_instrument_error(const PanelContent& content, Instrument instrument);

}  // namespace cleave::ui
