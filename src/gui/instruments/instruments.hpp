#pragma once

#include <imgui.h>

#include <span>

#include "gui/state.hpp"

// The drawer under the picture, and its tabs. Each draws into the current ImGui window.
namespace cleave::ui {

void instruments_drawer(const State& state, Layout& layout, Actions& actions);

/// What the open instrument shows over the picture. The last item must be the one that takes its clicks.
void draw_on_picture(const State& state, Layout& layout, std::optional<Rect> pointed_at);

// These need a plan.
void cuts_tab(const State& state, Layout& layout, Actions& actions);
void why_tab(const State& state);
void timeline_tab(const State& state, DrawerState& drawer);
void groups_tab(const State& state, DrawerState& drawer, Actions& actions);
void footprint_tab(const State& state, const DrawerState& drawer);

/// Some of the plan's launches, with their boundaries to cut or fuse. It fills the rest of the window.
void launch_diagram(const State& state, std::span<const Launch> launches, Layout& layout, Actions& actions);

/// The button, the bars and a difference picture. A lesson has them too.
void race_tab(const State& state, Layout& layout, Actions& actions);

/// Places on the screen, for the pixels of a stage whose picture is of that size.
struct Projection {
    Rect place;
    Size picture;

    ImVec2 operator()(double x, double y) const;
};

void draw_groups(const State& state, const Layout& layout, std::optional<Rect> pointed_at);
void draw_footprints(const State& state, const Layout& layout);

/// For one of the plan's launches, as the window runs it; 0 until it has been timed.
double median_ms(const State& state, const Launch& launch);

/// Says why an instrument has nothing to show, if it failed. Returns whether it did.
bool show_fault(const State& state, Instrument instrument);

}  // namespace cleave::ui
