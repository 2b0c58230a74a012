#pragma once

#include <imgui.h>

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "language/parameter.hpp"

// These functions show and edit numbers. Each widget uses the next item's width, and lets the user type a
// value after Ctrl+click. It returns the new value if the value changed.
namespace cleave::ui {

/// Returns the value as text, with enough digits to tell apart values that differ by a small share of `span`.
std::string number_text(double value, double span);

/// Draws a slider as a filling bar, so that no handle hides the number. The scale is logarithmic if the
/// bounds span two decades or more.
std::optional<double> slider(double value, Range bounds, bool whole);

/// Draws a field to drag, for a value with no natural bounds. A long drag changes the value by about `span`.
std::optional<double> drag(double value, double span, Range limits, bool whole);

/// Draws a colour table as a gradient, in the rectangle from `low` to `high`.
void draw_gradient(const std::vector<std::uint32_t>& table, ImVec2 low, ImVec2 high);

}  // namespace cleave::ui
