#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "player/device_session.hpp"
#include "profiler/instrument.hpp"

namespace cleave {

/// ViewerOptions says how the window opens and behaves.
struct ViewerOptions {
    SessionOptions sessions;
    /// This is the path of a cleave executable. A show starts it to build its next item ahead of time.
    std::string program;
    /// This function receives each new error and warning. The banner shows them too.
    std::function<void(const std::string&)> on_message;

    bool vsync = true, use_egl = false;
    int text_size = 100;  ///< This is a percentage.
    std::optional<Instrument> instrument;
    std::optional<double> target_fps;  ///< A value of 0 turns the governor off.
    std::optional<std::string> race_device;
    std::optional<std::string> screenshot;  ///< The window is saved to this file when it closes.

    bool starts_show = false, keeps_panel_in_show = false;
    std::optional<int> show_monitor;
    std::vector<PlaylistItem> playlist;
};

}  // namespace cleave
