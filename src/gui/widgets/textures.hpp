#pragma once

#include <imgui.h>

#include "display/gl_object.hpp"
#include "preview/thumbnail.hpp"

// These functions show small pictures within the panels.
namespace cleave::ui {

/// Returns a texture that stays sharp at any smaller size. The window's GL context must be current.
Texture texture_of(const Thumbnail& thumbnail);

/// Fills the rectangle with the texture, which must last until the frame has been drawn.
void draw_texture(const Texture& texture, ImVec2 low, ImVec2 high);

}  // namespace cleave::ui
