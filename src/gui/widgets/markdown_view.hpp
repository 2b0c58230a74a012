#pragma once

#include "gui/lesson/lesson_content.hpp"
#include "lessons/markdown.hpp"

namespace cleave::ui {

/// Draws one block of a lesson's Markdown, as wide as the current ImGui window.
void draw_block(const MarkdownBlock& block, const LessonPictures& pictures);

}  // namespace cleave::ui
