#pragma once

#include <optional>
#include <vector>

#include "gui/show_window.hpp"
#include "gui/viewer_options.hpp"

namespace cleave {

/// A ShowController starts and ends a full-screen show. It owns the show's window and playlist, and hides the
/// main window during the show.
class ShowController {
public:
    /// If `options.playlist` is empty, a show cycles through the demos.
    ShowController(const ViewerOptions& options, const Catalogue& catalogue, const Window& main,
                   SessionSet& sessions);

    /// Starts the show. Throws if the chosen monitor does not exist.
    void start();
    void end();

    /// Moves forwards or backwards by `places`. A show fades to that playlist item. Outside a show, this
    /// opens that demo.
    void move_by(int places);
    void toggle_main_window();

    /// These two functions return null unless a show is running.
    ShowWindow* show_window() { return running_ ? &running_->show_window : nullptr; }
    Show* show() { return running_ ? &running_->show : nullptr; }
    bool is_main_window_shown() const { return !running_ || keeps_main_window_; }

private:
    /// Running holds the objects that exist only during a show.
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
