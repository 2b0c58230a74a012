#pragma once

#include <imgui.h>

#include <cstdint>
#include <optional>
#include <string>

#include "language/parameter.hpp"

// Showing numbers, and widgets to set them. Each widget takes the next item's width, lets a value be typed
// after Ctrl+click, and returns the new one if it has changed.
namespace cleave::ui {

/// With the digits that it takes to tell apart values that are a small share of `span` from each other.
std::string number_text(double value, double span);

/// Drawn as a bar that fills, so that no handle hides the number. Logarithmic over several decades.
std::optional<double> slider(double value, Range bounds, bool whole);

/// For a value with no natural bounds. `span` is the size of a long drag.
std::optional<double> drag(double value, double span, Range limits, bool whole);

/// A colour table from `low` to `high`.
void draw_gradient(const std::vector<std::uint32_t>& table, ImVec2 low, ImVec2 high);

}  // namespace cleave::ui
