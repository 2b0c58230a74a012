#pragma once

#include "gui/show_window.hpp"
#include "gui/viewer_options.hpp"

namespace cleave {

/// Opens and closes a show: its window, its list, and the main window meanwhile.
class ShowController {
public:
    /// With no `playlist`, a show goes round the demos.
    ShowController(const ViewerOptions& options, const Catalogue& catalogue, const Window& main,
                   SessionSet& sessions);

    /// Throws if there is no such monitor.
    void start();
    void end();

    /// During a show it fades; otherwise it just opens the pipeline.
    void move_by(int places);
    void toggle_main_window();

    /// Null unless there is a show.
    ShowWindow* show_window() { return running_ ? &running_->show_window : nullptr; }
    Show* show() { return running_ ? &running_->show : nullptr; }
    bool is_main_window_shown() const { return !running_ || keeps_main_window_; }

private:
    struct Running {
        explicit Running(const ShowController& controller);

        ShowWindow show_window;
        Show show;
    };

    const ViewerOptions& options_;
    const Catalogue& catalogue_;
    const Window& main_;
    SessionSet& sessions_;
    std::vector<PlaylistItem> items_;
    bool keeps_main_window_;
    std::optional<Running> running_;
};

}  // namespace cleave
