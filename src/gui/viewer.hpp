#pragma once

#include "display/framebuffer_copy.hpp"
#include "gui/panel_controller.hpp"

namespace cleave {

/// The window and its frame loop. Members are in the order that OpenCL and OpenGL need them made,
/// and so are destroyed in the order that they need too.
class Viewer {
public:
    Viewer(const ViewerOptions& options, const Catalogue& catalogue, const std::vector<Device>& devices,
           Document document, Request request);

    /// Until the window is closed or the frames are done, and any export has been written. Saves the
    /// screenshot, if one was asked for.
    void run();

    SessionSet& sessions() { return sessions_; }
    const GovernorSet& governors() const { return governors_; }
    const Show* show() { return show_controller_.show(); }

    /// From one drawing of the window to the next, with a new frame or not.
    const RecentSamples& redraw_ms() const { return redraw_ms_; }
    double slowest_redraw_ms() const { return slowest_redraw_ms_; }  ///< of the whole run

private:
    enum class Panel { Unseen, Fresh, Kept };

    bool is_panel_seen();
    bool shares_cores() const;
    bool shares_processor() const;
    std::chrono::microseconds frame_wait_limit() const;
    std::optional<WindowEvents> wait_for_events();
    Panel panel_for(const WindowEvents& events);
    void update_interface(const WindowEvents& events);
    MouseInput mouse_in_panel(const WindowEvents& events);
    void update_show(const WindowEvents& events);
    bool is_over();
    void begin_frames();
    bool finish_frames();
    void draw(bool keeps_screenshot);
    void draw_panel_window();
    void swap_buffers();
    void keep_pace();

    const ViewerOptions& options_;
    Window window_;
    Overlay overlay_{window_};
    PictureView picture_view_;
    SessionSet sessions_;
    GovernorSet governors_;
    ShowController show_controller_;
    PanelController panels_;
    ui::PanelLayout interface_;
    ui::PanelLayout::Outcome outcome_;  // of the last frame of the interface
    Panel panel_ = Panel::Unseen;       // in this redraw
    FramebufferCopy kept_panel_;
    bool has_transient_status_ = false;  // in the status line
    Stopwatch since_input_, since_panel_;

    bool was_showing_ = false;
    bool is_software_gl_ = is_software_gl();
    std::chrono::duration<double> budget_;
    std::chrono::steady_clock::time_point next_frame_;
    std::string title_;
    Stopwatch since_drawn_;
    RecentSamples redraw_ms_;
    double slowest_redraw_ms_ = 0;
};

}  // namespace cleave
