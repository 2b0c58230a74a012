#pragma once

#include "lessons/markdown.hpp"

namespace cleave::ui {

/// A block of a lesson's Markdown, as wide as the current ImGui window.
void draw_block(const MarkdownBlock& block);

}  // namespace cleave::ui
