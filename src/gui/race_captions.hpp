#pragma once

#include "gui/state.hpp"

namespace cleave::ui {

/// Each device's rates over its half of `area`, and their ratio, in ImGui's background list. Sizes follow the
/// area, which is in framebuffer pixels, so that it serves a projector too.
void race_captions(const DeviceRace& race, Rect area);

}  // namespace cleave::ui
