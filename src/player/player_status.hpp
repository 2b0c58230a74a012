#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "player/session_set.hpp"

// This file summarises the players' timings for the panel and the report.
namespace cleave {

/// The fraction of the time for which the device is busy, and what it waits for otherwise.
struct DeviceLoad {
    double busy = 0;
    std::string waits_for;
};

/// How many steps a simulation has taken, and how fast it is running.
struct SimulationProgress {
    std::int64_t steps;
    double speed;                            ///< relative to real time; below 1 if the device cannot keep up
    std::vector<std::int64_t> copied_steps;  ///< those that it can go back to, oldest first
    /// If a state has blown up, this is the copied step that is best to go back to.
    std::optional<std::int64_t> before_blow_up;
};

/// The timings of one pipeline on two devices. Times are per frame, and are 0 until a frame has finished.
struct DeviceRace {
    /// One device's timings.
    struct Side {
        std::string device;
        double kernels_ms = 0, transfer_ms = 0, shown_fps = 0;
    };

    std::array<Side, 2> sides;
    bool shares_cores = false;
};

/// Returns "CPU" or "GPU", followed by the device's name.
std::string label_of(const Device& device);

DeviceLoad device_load_of(const Player& player);
std::optional<SimulationProgress> simulation_progress_of(const Player& player);
std::optional<DeviceRace> device_race_of(const SessionSet& sessions);

}  // namespace cleave
