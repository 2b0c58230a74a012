#pragma once

#include <chrono>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "core/timing/stopwatch.hpp"
#include "display/framebuffer_copy.hpp"
#include "gui/panel_controller.hpp"

namespace cleave {

/// A Viewer owns the main window and runs the frame loop. Do not reorder its members, because OpenCL and
/// OpenGL objects must be created and destroyed in this order.
class Viewer {
public:
    Viewer(const ViewerOptions& options, const Catalogue& catalogue, const std::vector<Device>& devices,
           Document document, Request request);

    /// Runs until the window is closed or the frame limit is reached, and any export has been written. Then
    /// saves the screenshot, if the options ask for one.
    void run();

    /// Lets the window run while the files called `name` are read. `try_to_open` is called until it returns
    /// true. If it throws, the window closes.
    void await(std::string name, std::function<bool()> try_to_open);

    SessionSet& sessions() { return sessions_; }
    const GovernorSet& governors() const { return governors_; }
    const Show* show() { return show_controller_.show(); }

    /// Returns the times between redraws of the window, whether or not they showed a new frame.
    const RecentSamples& redraw_ms() const { return redraw_ms_; }
    double slowest_redraw_ms() const { return slowest_redraw_ms_; }  ///< This covers the whole run.

private:
    /// A redraw skips the panels, draws them again, or restores a copy of their last drawing.
    enum class PanelDrawing { Hidden, Redrawn, Cached };

    bool open_awaited();
    bool is_main_window_visible();
    /// Returns whether OpenGL and the kernels both run on the CPU.
    bool shares_cores() const;
    /// Returns whether OpenGL and the kernels both run on the CPU, or both on a GPU.
    bool shares_processor() const;
    std::chrono::microseconds frame_wait_limit() const;
    std::optional<WindowEvents> wait_for_events();
    PanelDrawing choose_panel_drawing(const WindowEvents& events);
    void update_ui(const WindowEvents& events);
    MouseInput mouse_in_main_window(const WindowEvents& events);
    void update_show(const WindowEvents& events);
    bool should_exit();
    void begin_frames();
    bool finish_frames();
    void draw(bool takes_screenshot);
    void draw_main_window();
    void swap_buffers();
    void limit_frame_rate();

    const ViewerOptions& options_;
    Window window_;
    Overlay overlay_{window_};
    PictureView picture_view_;
    SessionSet sessions_;
    GovernorSet governors_;
    ShowController show_controller_;
    PanelController panels_;
    ui::MainWindowUi ui_;
    ui::UiResult ui_result_;  // This is from the last time that the panels were declared.
    PanelDrawing panel_drawing_ = PanelDrawing::Hidden;  // This applies to the current redraw.
    FramebufferCopy cached_panels_;
    bool has_transient_status_ = false;  // The status line shows a message that will expire.
    Stopwatch since_input_, since_panels_drawn_;

    std::function<bool()> try_to_open_;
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
