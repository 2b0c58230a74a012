#pragma once

#include "lessons/markdown.hpp"

namespace cleave::ui {

/// Draws a table from a lesson's text. Its cells wrap to fit the current ImGui window, and it scrolls
/// sideways if even its words do not fit.
void draw_table(const MarkdownTable& table);

}  // namespace cleave::ui
