#pragma once

#include "player/probe_history.hpp"

// A probe's chart shows its name, its latest value with its unit, and its recent values against time.
namespace cleave::ui {

/// Draws a chart for each probe, one below another, in the current ImGui window.
void probe_charts(const ProbeHistory& history);

/// Draws as many charts as fit along the bottom of a show's window. They go into ImGui's background draw
/// list, and they scale with the window so that they also suit a projector.
void probe_charts_in_show(const ProbeHistory& history, Size window);

}  // namespace cleave::ui
