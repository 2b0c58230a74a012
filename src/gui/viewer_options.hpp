#pragma once

#include <functional>

#include "player/device_session.hpp"
#include "profiler/instrument.hpp"

namespace cleave {

/// How the window is to open and behave.
struct ViewerOptions {
    SessionOptions sessions;
    std::string program;  ///< a cleave program, which a show starts to build its next item ahead of time
    /// Is given each new error and warning, besides the banner that shows it.
    std::function<void(const std::string&)> on_message;

    bool vsync = true, use_egl = false;
    int text_size = 100;  ///< per cent
    std::optional<Instrument> instrument;
    std::optional<double> target_fps;  ///< 0 turns the governor off
    std::optional<std::string> race_device;
    std::optional<std::string> screenshot;  ///< a file to save the window in when it closes

    bool starts_show = false, keeps_panel_in_show = false;
    std::optional<int> show_monitor;
    std::vector<PlaylistItem> playlist;
};

}  // namespace cleave
