#pragma once

#include "pipeline/lesson.hpp"

namespace cleave::ui {

/// A block of a lesson's Markdown, as wide as the current ImGui window.
void draw_block(const Block& block);

}  // namespace cleave::ui
