#pragma once

#include "app/job.hpp"
#include "app/workbench.hpp"
#include "display/overlay.hpp"
#include "display/picture_view.hpp"

namespace cleave {

/// The window and its frame loop. Members are in the order that OpenCL and OpenGL need them made,
/// and so are destroyed in the order that they need too.
class Viewer {
public:
    Viewer(const Options& options, const Catalogue& catalogue, Job job, const std::vector<Device>& devices);

    /// Until the window is closed or the frames are done. Saves the screenshot, if one was asked for.
    void run();

    /// Whether the frame in flight fails to end within a second.
    bool is_stuck() {
        return player_.running_ms() > 0 && !connection_.presenter->wait_for(std::chrono::seconds(1));
    }

    const Connection& connection() const { return connection_; }
    const Session& session() const { return session_; }
    const Player& player() const { return player_; }

    /// From one drawing of the window to the next, with a new frame or not.
    const Samples& redraw_ms() const { return redraw_ms_; }
    double slowest_redraw_ms() const { return slowest_redraw_ms_; }  ///< of the whole run

private:
    std::optional<WindowEvents> doze();
    Rect update_interface(const WindowEvents& events);
    void draw(Rect picture_area);
    void keep_pace();

    const Options& options_;
    Window window_;
    Overlay overlay_{window_};
    PictureView picture_view_;
    Connection connection_;
    Session session_;
    Player player_;
    Workbench workbench_;
    ui::Interface interface_;

    std::chrono::duration<double> budget_;
    std::chrono::steady_clock::time_point next_frame_;
    std::string title_;
    Stopwatch since_drawn_;
    Samples redraw_ms_;
    double slowest_redraw_ms_ = 0;
};

}  // namespace cleave
