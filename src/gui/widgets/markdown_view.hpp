#pragma once

#include "gui/lesson/lesson_content.hpp"
#include "lessons/markdown.hpp"

namespace cleave::ui {

/// Draws one block of a lesson's Markdown, as wide as the current ImGui window. A `warp` block needs the
/// running chain, so `warp_block` must draw it first, and this only adds the gap below.
void draw_block(const MarkdownBlock& block, const LessonPictures& pictures);

}  // namespace cleave::ui
