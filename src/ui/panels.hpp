#pragma once

#include "ui/state.hpp"

// Each draws into the current ImGui window.
namespace cleave::ui {

/// The title, pause, and the switches for pipeline and variant.
void pipeline_panel(const State& state, Layout& layout, Actions& actions);

/// A widget for each parameter of each stage.
void parameters_panel(const State& state, Actions& actions);

/// Each kernel's time, the host's steps, and the frame history.
void timings_panel(const State& state);
float timings_panel_height(const State& state);

/// The numbered stages, of which one is shown.
void stage_strip(const State& state, Actions& actions);

/// The device, and whether frames are shared or copied.
void status_line(const State& state);

/// The error if there is one, else the notices.
void banner(const State& state, Actions& actions);

}  // namespace cleave::ui
