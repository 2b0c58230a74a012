#pragma once

#include "player/session_set.hpp"

// What the players' times say, for the panel and the report.
namespace cleave {

/// How much of the time the device works, and what keeps it from more.
struct DeviceLoad {
    double busy = 0;
    std::string waits_for;
};

struct SimulationProgress {
    std::int64_t steps;
    double speed;  ///< below 1 where the device cannot keep up
};

/// One pipeline on two devices. Times are for a frame, and 0 until there has been one.
struct DeviceRace {
    struct Side {
        std::string device;
        double kernels_ms = 0, transfer_ms = 0, shown_fps = 0;
    };

    std::array<Side, 2> sides;
    bool shares_cores = false;
};

/// "CPU" or "GPU", and the name.
std::string label_of(const Device& device);

DeviceLoad load_of(const Player& player);
std::optional<SimulationProgress> progress_of(const Player& player);
std::optional<DeviceRace> race_in(const SessionSet& sessions);

}  // namespace cleave
