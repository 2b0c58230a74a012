#pragma once

#include "lessons/markdown.hpp"

namespace cleave::ui {

/// Draws one block of a lesson's Markdown, as wide as the current ImGui window.
void draw_block(const MarkdownBlock& block);

}  // namespace cleave::ui
