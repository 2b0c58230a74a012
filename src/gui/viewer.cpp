#include "gui/viewer.hpp"

#include <thread>

#include "gui/shortcuts.hpp"
#include "media/image_files.hpp"

namespace cleave {
namespace {

/// ImGui needs a few frames to settle after an event; then a paused window stops drawing.
constexpr int settling_frames = 3;
constexpr double idle_wait_ms = 100, idle_redraw_ms = 1000;
constexpr std::uint32_t picture_ground = 0x0f0e0e;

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
      interface_(options.text_size, options.instrument),
      budget_(1 / window_.refresh_rate()) {
    if (options.race_device) sessions_.race(choose_device(devices, *options.race_device).index);
    if (options.starts_show) show_controller_.start();
}

void Viewer::run() {
    for (int quiet_frames = 0;;) {
        const bool is_unseen = !is_panel_seen() && show_controller_.show_window() == nullptr;
        const bool asleep = is_unseen || quiet_frames >= settling_frames;
        const auto events = asleep ? wait_for_events() : window_.poll(0);
        if (!events) continue;

        const bool is_new_frame = finish_frames();
        update_interface(*events);
        update_show(*events);
        const Show* show = show_controller_.show();
        governors_.govern(sessions_, 1 / budget_.count(),
                          is_new_frame && (show == nullptr || !show->is_changing()));
        sessions_.update();
        panels_.report_messages();
        // The next frame computes while this one is drawn, unless one processor would have to do both.
        // Then the drawing would wait behind the kernels, and their time would be counted twice.
        if (!shares_processor() || !options_.vsync) begin_frames();

        if (const double ms = since_drawn_.lap_ms(); !asleep) {
            redraw_ms_.add(ms);
            slowest_redraw_ms_ = std::max(slowest_redraw_ms_, ms);
        }
        Player& player = sessions_.active().player;
        const bool is_last = is_over();
        draw(is_last && options_.screenshot);
        if (is_new_frame) player.add_draw_time(since_drawn_.ms());

        // What became ready while the panels were drawn need not wait another frame.
        const bool has_news = !is_last && sessions_.update();
        if (!is_last) begin_frames();
        swap_buffers();
        if (is_last) return panels_.close();

        const bool is_still =
            (sessions_.is_idle() || panels_.holds_frames()) && !panels_.is_working() &&
            (show == nullptr || (show->is_at_rest() && !show_controller_.show_window()->is_changing()));
        quiet_frames = is_still && !asleep && !has_news && !events->had_input ? quiet_frames + 1 : 0;
        if (options_.vsync || is_still) keep_pace();
    }
}

bool Viewer::is_over() {
    if (window_.should_close() || sessions_.active().player.is_done()) panels_.quit();
    window_.stay_open();
    return panels_.has_quit();
}

void Viewer::begin_frames() {
    for (DeviceSession* device_session : sessions_.all())
        panels_.holds_frames() ? device_session->player.skip_gap() : device_session->player.begin_frame();
}

/// Only the act in front is waited for. Returns whether it has a new frame.
bool Viewer::finish_frames() {
    const bool is_new = sessions_.active().player.finish_frame(frame_wait_limit());
    for (DeviceSession* device_session : sessions_.all())
        if (device_session != &sessions_.active()) device_session->player.finish_frame({});
    return is_new;
}

bool Viewer::is_panel_seen() {
    return show_controller_.is_main_window_shown() && !window_.is_minimised();
}

bool Viewer::shares_cores() const {
    return is_software_gl_ && sessions_.active().device().is_cpu();
}

bool Viewer::shares_processor() const {
    return is_software_gl_ == sessions_.active().device().is_cpu();
}

// A kernel that overruns the frame leaves the rest of it to the panel. But where drawing the old picture
// again would take cores from the new one, that is worth it only for a hand on a slider.
std::chrono::microseconds Viewer::frame_wait_limit() const {
    const bool is_worth_waiting =
        shares_cores() && (!outcome_.in_gesture || outcome_.pointer) && sessions_.second_device() == nullptr;
    return is_worth_waiting ? std::chrono::milliseconds(60)
                            : std::chrono::duration_cast<std::chrono::microseconds>(budget_ / 2);
}

/// Waits a little, watching the files. Returns events only if there is cause to draw.
std::optional<WindowEvents> Viewer::wait_for_events() {
    const Stopwatch waiting;
    const WindowEvents events = window_.poll(idle_wait_ms / 1000);
    // A show's window has events of its own, which only end the wait early.
    const bool was_woken = events.had_input || waiting.ms() < idle_wait_ms;
    const bool may_be_stale = has_transient_status_ || show_controller_.show_window() != nullptr;
    for (DeviceSession* device_session : sessions_.all()) device_session->player.skip_gap();
    const bool has_cause = sessions_.update() || was_woken || panels_.is_working() ||
                           (may_be_stale && since_drawn_.ms() > idle_redraw_ms);
    const bool is_seen = is_panel_seen() || show_controller_.show_window() != nullptr;
    const bool is_closing = window_.should_close() || panels_.is_quitting();
    return is_closing || (has_cause && is_seen) ? std::optional(events) : std::nullopt;
}

// On software GL the panel costs a quarter of a demo's frame, so while nobody touches it, it is drawn only a
// few times a second.
Viewer::Panel Viewer::panel_for(const WindowEvents& events) {
    constexpr double untouched_ms = 500, refresh_ms = 250;
    if (!is_panel_seen() && show_controller_.show_window() != nullptr) return Panel::Unseen;
    const DeviceSession& device_session = sessions_.active();
    if (!is_software_gl_ || !device_session.session.workspace().request().chain.has_adaptive_quality() ||
        device_session.player.is_paused())
        return Panel::Fresh;
    if (events.had_input || outcome_.in_gesture || panels_.holds_frames()) since_input_ = {};
    return since_input_.ms() > untouched_ms && since_panel_.ms() < refresh_ms &&
                   kept_panel_.fits(window_.framebuffer_size())
               ? Panel::Kept
               : Panel::Fresh;
}

void Viewer::update_interface(const WindowEvents& events) {
    if (interface_.set_scale(window_.content_scale(), overlay_.pixels_per_unit())) overlay_.reload_fonts();
    panels_.refresh();
    panel_ = panel_for(events);
    if (panel_ == Panel::Unseen) outcome_ = {};
    if (panel_ != Panel::Fresh) return;
    since_panel_ = {};
    overlay_.declare(events, [&](const Strings& keys) {
        const ui::State state = panels_.state(budget_.count() * 1000);
        has_transient_status_ = !state.activity.empty();
        outcome_ = interface_.frame(state, keys);
        panels_.apply(outcome_);
    });
    for (const std::string& path : events.dropped_files) sessions_.active().session.open_file(path);
    if (const std::string title = panels_.title(); std::exchange(title_, title) != title)
        window_.set_title(title);
    if (events.moved && !was_showing_) budget_ = std::chrono::duration<double>(1 / window_.refresh_rate());
}

// The panels say whether the mouse is the picture's. They see it only once a frame, and would take two quick
// taps for a drag, so the buttons come from the window's events.
MouseInput Viewer::mouse_in_panel(const WindowEvents& events) {
    const DeviceSession& device_session = sessions_.active();
    if (!outcome_.pointer || device_session.picture() == nullptr) return {};
    const Rect place = interface_.place(device_session.picture()->size(), outcome_.picture_area,
                                        device_session.session.workspace().request().is_governed());
    MouseInput mouse{events.held && outcome_.pointer->button != 0
                         ? within(*events.held, place)
                         : Pointer{outcome_.pointer->x, outcome_.pointer->y}};
    for (const Pointer& press : events.presses)
        if (overlap({static_cast<int>(press.x), static_cast<int>(press.y), {1, 1}}, outcome_.ground))
            mouse.presses.push_back(within(press, place));
    return mouse;
}

/// The show's window, if there is one, has the say in size, pace and pointer.
void Viewer::update_show(const WindowEvents& events) {
    WindowEvents show_events;
    if (ShowWindow* show_window = show_controller_.show_window()) {
        show_events = show_window->window().poll(0);
        ui::Actions actions;
        for (const std::string& key : show_events.keys)
            ui::handle_show_key(key, panels_.state(budget_.count() * 1000), actions);
        if (show_window->window().should_close()) actions.emplace_back(ui::SimpleAction::ToggleShow);
        panels_.perform(actions);
    }
    ShowWindow* show_window = show_controller_.show_window();
    if (std::exchange(was_showing_, show_window != nullptr) != (show_window != nullptr))
        budget_ = std::chrono::duration<double>(
            1 / (show_window != nullptr ? show_window->window() : window_).refresh_rate());
    if (show_window == nullptr) {
        if (panel_ != Panel::Unseen) sessions_.set_bounds(outcome_.picture_area.size);
        return sessions_.point(mouse_in_panel(events));
    }
    show_controller_.show()->update();
    sessions_.set_bounds(show_window->area(sessions_).size);
    const MouseInput in_show = show_window->mouse(sessions_, show_events);
    sessions_.point(outcome_.pointer ? mouse_in_panel(events) : in_show);
}

// The swap may wait for the monitor, which is no part of drawing, so this waits for OpenGL.
void Viewer::draw(bool keeps_screenshot) {
    std::optional<Image> screenshot;
    if (panel_ != Panel::Unseen) draw_panel_window();
    if (ShowWindow* show_window = show_controller_.show_window())
        screenshot = show_window->draw(sessions_, show_controller_.show()->fade(), panels_.race(), overlay_,
                                       keeps_screenshot);
    else if (keeps_screenshot)
        screenshot = read_back_buffer(window_.framebuffer_size());
    glFinish();
    if (screenshot) write_image(*options_.screenshot, *screenshot);
}

void Viewer::draw_panel_window() {
    const Request& request = sessions_.active().session.workspace().request();

    // The governor may compute fewer pixels than are shown, so such a picture is smoothed as it is enlarged.
    const bool is_adaptive = request.chain.has_adaptive_quality();
    const Rect area = outcome_.picture_area, other_half = half_of(outcome_.ground, true);
    const auto shown = [&](const DeviceSession* device_session, Rect room) {
        const Texture* picture = device_session != nullptr ? device_session->picture() : nullptr;
        Rect place =
            picture != nullptr ? interface_.place(picture->size(), area, request.is_governed()) : Rect{};
        place.x += room.x - area.x;
        return PlacedPicture{
            picture, place, room,
            is_adaptive && picture != nullptr && place.size.width < 4 * picture->size().width};
    };
    const std::array pictures{shown(sessions_.second_device(), other_half), shown(&sessions_.active(), area)};
    const Size framebuffer = window_.framebuffer_size();
    const float square = 12 * window_.content_scale();
    if (panel_ == Panel::Kept) {
        kept_panel_.restore();
        return picture_view_.draw_over(pictures, framebuffer, square);
    }
    picture_view_.draw(pictures, outcome_.ground, framebuffer,
                       {ui::PanelLayout::panel_colour(), picture_ground, square});
    overlay_.draw();
    kept_panel_.forget();
    if (is_software_gl_ && is_adaptive && !overlay_.has_drawn_in(outcome_.ground))
        kept_panel_.keep(framebuffer);
}

void Viewer::swap_buffers() {
    if (panel_ != Panel::Unseen) window_.swap_buffers();
    if (ShowWindow* show_window = show_controller_.show_window())
        show_window->swap_buffers();
    else if (options_.vsync)
        window_.wait_for_monitor();
}

// Not every driver honours vsync. The cap is a hair faster than the monitor, so as never to fight one that
// does.
void Viewer::keep_pace() {
    const auto period = std::chrono::duration_cast<std::chrono::steady_clock::duration>(budget_ * 0.995);
    next_frame_ = std::max(next_frame_ + period, std::chrono::steady_clock::now());
    std::this_thread::sleep_until(next_frame_);
}

}  // namespace cleave
