#pragma once

#include "gui/state.hpp"
#include "player/session_set.hpp"

// What the players' times say, for the panel and the report.
namespace cleave {

/// "CPU" or "GPU", and the name.
std::string label_of(const Device& device);

ui::DeviceLoad load_of(const Player& player);
std::optional<ui::SimulationProgress> progress_of(const Player& player);
std::optional<ui::Race> race_in(const SessionSet& sessions);

}  // namespace cleave
