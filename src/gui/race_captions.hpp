#pragma once

#include "player/player_status.hpp"

namespace cleave::ui {

/// Draws each device's frame rates, and their ratio, over its half of `area`. The captions go into ImGui's
/// background draw list. `area` is in framebuffer pixels, and the text scales with it so that it also suits a
/// projector.
void race_captions(const DeviceRace& race, Rect area);

}  // namespace cleave::ui
