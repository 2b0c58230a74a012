#include "gui/viewer.hpp"

#include <algorithm>
#include <array>
#include <cstdint>
#include <thread>
#include <utility>

#include "gui/shortcuts.hpp"
#include "media/image_files.hpp"

namespace cleave {
namespace {

/// ImGui needs this many frames to settle after an event. After that, a paused window stops drawing.
constexpr int settling_frames = 3;
constexpr double idle_wait_ms = 100, idle_redraw_ms = 1000;
constexpr std::uint32_t picture_background = 0x0f0e0e;

}  // namespace

Viewer::Viewer(const ViewerOptions& options, const Catalogue& catalogue, const std::vector<Device>& devices,
               Document document, Request request)
    : options_(options),
      window_({.visible = !options.starts_show || options.keeps_panel_in_show,
               .vsync = options.vsync,
               .use_egl = options.use_egl}),
      sessions_(options.sessions, catalogue, devices, std::move(document), std::move(request)),
      governors_(options.target_fps, options.vsync),
      show_controller_(options, catalogue, window_, sessions_),
      panels_(options, catalogue, sessions_, governors_, show_controller_),
      ui_(options.text_size, options.instrument),
      budget_(1 / window_.refresh_rate()) {
    if (options.race_device) sessions_.race(choose_device(devices, *options.race_device).index);
    if (options.starts_show) show_controller_.start();
}

void Viewer::run() {
    for (int quiet_frames = 0;;) {
        const bool is_hidden = !is_main_window_visible() && show_controller_.show_window() == nullptr;
        const bool asleep = is_hidden || quiet_frames >= settling_frames;
        const auto events = asleep ? wait_for_events() : window_.poll(0);
        if (!events) continue;

        open_awaited();
        const bool is_new_frame = finish_frames();
        update_ui(*events);
        update_show(*events);
        const Show* show = show_controller_.show();
        governors_.govern(sessions_, 1 / budget_.count(),
                          is_new_frame && (show == nullptr || !show->is_changing()));
        sessions_.update();
        panels_.report_messages();
        // The next frame computes while this one is drawn, unless the same processor would do both. In that
        // case the drawing would wait behind the kernels, and their time would be counted twice.
        if (!shares_processor() || !options_.vsync) begin_frames();

        if (const double ms = since_drawn_.lap_ms(); !asleep) {
            redraw_ms_.add(ms);
            slowest_redraw_ms_ = std::max(slowest_redraw_ms_, ms);
        }
        Player& player = sessions_.active().player;
        const bool is_last = should_exit();
        draw(is_last && options_.screenshot);
        if (is_new_frame) player.add_draw_time(since_drawn_.ms());

        // Pick up work that became ready while the panels were drawn, so that it does not wait another frame.
        const bool has_changed = !is_last && sessions_.update();
        if (!is_last) begin_frames();
        swap_buffers();
        if (is_last) return panels_.close();

        const bool is_idle_now =
            (sessions_.is_idle() || panels_.is_device_reserved()) && !panels_.is_working() &&
            (show == nullptr || (show->is_static() && !show_controller_.show_window()->is_changing()));
        quiet_frames = is_idle_now && !asleep && !has_changed && !events->had_input ? quiet_frames + 1 : 0;
        if (options_.vsync || is_idle_now) limit_frame_rate();
    }
}

void Viewer::await(std::string name, std::function<bool()> try_to_open) {
    panels_.set_awaited(std::move(name));
    try_to_open_ = std::move(try_to_open);
}

/// Returns whether the awaited files have just been opened.
bool Viewer::open_awaited() {
    if (!try_to_open_ || !try_to_open_()) return false;
    await({}, {});
    return true;
}

bool Viewer::should_exit() {
    if (window_.should_close() || sessions_.active().player.is_done()) panels_.quit();
    window_.stay_open();
    return panels_.has_quit();
}

void Viewer::begin_frames() {
    for (DeviceSession* each : sessions_.all())
        panels_.is_device_reserved() ? each->player.discard_elapsed_time() : each->player.begin_frame();
}

/// Collects finished frames, and waits only for that of the active session. Returns whether the active
/// session has a new frame.
bool Viewer::finish_frames() {
    const bool is_new = sessions_.active().player.finish_frame(frame_wait_limit());
    for (DeviceSession* each : sessions_.all())
        if (each != &sessions_.active()) each->player.finish_frame({});
    return is_new;
}

bool Viewer::is_main_window_visible() {
    return show_controller_.is_main_window_shown() && !window_.is_minimised();
}

bool Viewer::shares_cores() const {
    return is_software_gl_ && sessions_.active().device().is_cpu();
}

bool Viewer::shares_processor() const {
    return is_software_gl_ == sessions_.active().device().is_cpu();
}

// Returns how long to wait for a frame before redrawing without it. Normally a slow kernel leaves half of the
// frame's time to the panels. If redrawing would take cores from the kernel, the wait is longer, unless the
// user is dragging a widget or typing.
std::chrono::microseconds Viewer::frame_wait_limit() const {
    const bool is_worth_waiting = shares_cores() && (!ui_result_.is_dragging || ui_result_.pointer) &&
                                  !ui_result_.is_typing && sessions_.second_device() == nullptr;
    return is_worth_waiting ? std::chrono::milliseconds(60)
                            : std::chrono::duration_cast<std::chrono::microseconds>(budget_ / 2);
}

/// Waits briefly for input, and checks the watched files. Returns the events only if there is a reason to
/// redraw.
std::optional<WindowEvents> Viewer::wait_for_events() {
    const Stopwatch waiting;
    const WindowEvents events = window_.poll(idle_wait_ms / 1000);
    // Events in a show's window are not returned here. They only end the wait early.
    const bool was_woken = events.had_input || waiting.ms() < idle_wait_ms;
    const bool may_be_stale = has_transient_status_ || show_controller_.show_window() != nullptr;
    for (DeviceSession* each : sessions_.all()) each->player.discard_elapsed_time();
    const bool needs_redraw = open_awaited() || sessions_.update() || was_woken || panels_.is_working() ||
                              (may_be_stale && since_drawn_.ms() > idle_redraw_ms);
    const bool is_visible = is_main_window_visible() || show_controller_.show_window() != nullptr;
    const bool is_closing = window_.should_close() || panels_.is_quitting();
    return is_closing || (needs_redraw && is_visible) ? std::optional(events) : std::nullopt;
}

// Decides how to draw the panels. On software GL they cost a quarter of a demo's frame, so they are redrawn
// only a few times a second while there is no input.
Viewer::PanelDrawing Viewer::choose_panel_drawing(const WindowEvents& events) {
    constexpr double untouched_ms = 500, refresh_ms = 250;
    if (!is_main_window_visible() && show_controller_.show_window() != nullptr) return PanelDrawing::Hidden;
    const DeviceSession& active = sessions_.active();
    if (!is_software_gl_ || !active.session.workspace().request().chain.has_adaptive_quality() ||
        active.player.is_paused())
        return PanelDrawing::Redrawn;
    if (events.had_input || ui_result_.is_dragging || panels_.is_device_reserved()) since_input_ = {};
    return since_input_.ms() > untouched_ms && since_panels_drawn_.ms() < refresh_ms &&
                   cached_panels_.fits(window_.framebuffer_size())
               ? PanelDrawing::Cached
               : PanelDrawing::Redrawn;
}

void Viewer::update_ui(const WindowEvents& events) {
    if (ui_.set_scale(window_.content_scale(), overlay_.pixels_per_unit())) overlay_.reload_fonts();
    panels_.refresh();
    panel_drawing_ = choose_panel_drawing(events);
    if (panel_drawing_ == PanelDrawing::Hidden) ui_result_ = {};
    if (panel_drawing_ != PanelDrawing::Redrawn) return;
    since_panels_drawn_ = {};
    overlay_.declare(events, [&](const Keys& keys) {
        const ui::PanelContent content = panels_.content(budget_.count() * 1000);
        has_transient_status_ = !content.activity.empty();
        ui_result_ = ui_.frame(content, keys);
        panels_.apply(ui_result_);
    });
    for (const std::string& path : events.dropped_files) sessions_.active().session.open_file(path);
    if (const std::string title = panels_.title(); std::exchange(title_, title) != title)
        window_.set_title(title);
    if (events.moved && !was_showing_) budget_ = std::chrono::duration<double>(1 / window_.refresh_rate());
}

// Returns the mouse input for the picture in the main window. The panels decide whether the mouse belongs to
// the picture. They see it only once a frame, and would mistake two quick taps for a drag, so the buttons
// come from the window's events.
MouseInput Viewer::mouse_in_main_window(const WindowEvents& events) {
    const DeviceSession& active = sessions_.active();
    if (!ui_result_.pointer || active.picture() == nullptr) return {};
    const Rect place = ui_.place(active.picture()->size(), ui_result_.picture_area,
                                 active.session.workspace().request().is_governed());
    MouseInput mouse{events.held && ui_result_.pointer->button != 0
                         ? within(*events.held, place)
                         : Pointer{ui_result_.pointer->x, ui_result_.pointer->y}};
    for (const Pointer& press : events.presses)
        if (overlap({static_cast<int>(press.x), static_cast<int>(press.y), {1, 1}}, ui_result_.free_area))
            mouse.presses.push_back(within(press, place));
    return mouse;
}

/// Sets the picture's size, the frame budget and the pointer. They come from the show's window if there is
/// one, and otherwise from the main window.
void Viewer::update_show(const WindowEvents& events) {
    WindowEvents show_events;
    if (ShowWindow* show_window = show_controller_.show_window()) {
        show_events = show_window->window().poll(0);
        ui::Actions actions;
        for (const Key& key : show_events.keys)
            ui::handle_show_key(key, panels_.content(budget_.count() * 1000), actions);
        if (show_window->window().should_close()) actions.emplace_back(ui::SimpleAction::ToggleShow);
        panels_.perform(actions);
    }
    ShowWindow* show_window = show_controller_.show_window();
    if (std::exchange(was_showing_, show_window != nullptr) != (show_window != nullptr))
        budget_ = std::chrono::duration<double>(
            1 / (show_window != nullptr ? show_window->window() : window_).refresh_rate());
    if (show_window == nullptr) {
        if (panel_drawing_ != PanelDrawing::Hidden) sessions_.set_bounds(ui_result_.picture_area.size);
        return sessions_.point(mouse_in_main_window(events));
    }
    show_controller_.show()->update();
    sessions_.set_bounds(show_window->area(sessions_).size);
    const MouseInput in_show = show_window->mouse(sessions_, show_events);
    sessions_.point(ui_result_.pointer ? mouse_in_main_window(events) : in_show);
}

// Draws both windows, and waits for OpenGL to finish. The draw time is measured before the buffer swap,
// because the swap may wait for the monitor.
void Viewer::draw(bool takes_screenshot) {
    std::optional<Image> screenshot;
    if (panel_drawing_ != PanelDrawing::Hidden) draw_main_window();
    if (ShowWindow* show_window = show_controller_.show_window())
        screenshot = show_window->draw(sessions_, show_controller_.show()->fade(), panels_.race(), overlay_,
                                       takes_screenshot);
    else if (takes_screenshot)
        screenshot = read_back_buffer(window_.framebuffer_size());
    glFinish();
    if (screenshot) write_image(*options_.screenshot, *screenshot);
}

void Viewer::draw_main_window() {
    const Request& request = sessions_.active().session.workspace().request();

    // The governor may compute fewer pixels than are shown, so such a picture is smoothed when it is
    // enlarged.
    const bool is_adaptive = request.chain.has_adaptive_quality();
    const Rect area = ui_result_.picture_area, other_half = half_of(ui_result_.free_area, true);
    const auto shown = [&](const DeviceSession* device_session, Rect region) {
        const Texture* picture = device_session != nullptr ? device_session->picture() : nullptr;
        Rect place = picture != nullptr ? ui_.place(picture->size(), area, request.is_governed()) : Rect{};
        place.x += region.x - area.x;
        return PlacedPicture{
            picture, place, region,
            is_adaptive && picture != nullptr && place.size.width < 4 * picture->size().width};
    };
    const std::array pictures{shown(sessions_.second_device(), other_half), shown(&sessions_.active(), area)};
    const Size framebuffer = window_.framebuffer_size();
    const float square = 12 * window_.content_scale();
    if (panel_drawing_ == PanelDrawing::Cached) {
        cached_panels_.restore();
        return picture_view_.draw_over(pictures, framebuffer, square);
    }
    picture_view_.draw(pictures, ui_result_.free_area, framebuffer,
                       {ui::MainWindowUi::panel_colour(), picture_background, square});
    overlay_.draw();
    cached_panels_.forget();
    if (is_software_gl_ && is_adaptive && !overlay_.has_drawn_in(ui_result_.free_area))
        cached_panels_.keep(framebuffer);
}

void Viewer::swap_buffers() {
    if (panel_drawing_ != PanelDrawing::Hidden) window_.swap_buffers();
    if (ShowWindow* show_window = show_controller_.show_window())
        show_window->swap_buffers();
    else if (options_.vsync)
        window_.wait_for_monitor();
}

// Sleeps until the next frame is due, because not every driver honours vsync. The limit is slightly faster
// than the monitor, so that it never delays a driver that does.
void Viewer::limit_frame_rate() {
    const auto period = std::chrono::duration_cast<std::chrono::steady_clock::duration>(budget_ * 0.995);
    next_frame_ = std::max(next_frame_ + period, std::chrono::steady_clock::now());
    std::this_thread::sleep_until(next_frame_);
}

}  // namespace cleave
