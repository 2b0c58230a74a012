#include "app/viewer.hpp"

#include <thread>

#include "media/media.hpp"

namespace cleave {
namespace {

/// ImGui needs a few frames to settle after an event; then a paused window stops drawing.
constexpr int settling_frames = 3;
constexpr double doze_ms = 60, idle_redraw_ms = 1000;

Request for_window(Request request, const Presenter& presenter) {
    request.sink = presenter.sink();
    request.look = Look{};
    return request;
}

}  // namespace

Viewer::Viewer(const Options& options, const Catalogue& catalogue, Job job,
               const std::vector<Device>& devices)
    : options_(options),
      window_({.vsync = !options.no_vsync, .use_egl = options.egl}),
      connection_(connect_as_asked(options, devices, catalogue)),
      session_(catalogue, *connection_.executor, trial_for(options, connection_.executor->device()),
               Document(catalogue, job.pipeline, options.settings),
               for_window(std::move(job.request), *connection_.presenter)),
      player_(session_, *connection_.presenter, options.frames, options.paused),
      workbench_(options, catalogue, connection_, session_, player_, unused_gpu_notes(devices)),
      budget_(1 / window_.refresh_rate()) {}

void Viewer::run() {
    // A GPU computes the next frame while this one is drawn. A CPU device would only fight the drawing
    // for cores, and spoil the kernels' times, so it computes while the loop would otherwise sleep.
    const bool overlaps = connection_.executor->device().type != "cpu" || options_.no_vsync;
    for (int quiet_frames = 0;;) {
        const bool asleep = window_.is_minimised() || quiet_frames >= settling_frames;
        const auto events = asleep ? doze() : window_.poll(0);
        if (!events) continue;
        if (events->moved) budget_ = std::chrono::duration<double>(1 / window_.refresh_rate());

        // A kernel that overruns the frame leaves the rest of it to the panel.
        const bool is_new_frame =
            player_.finish_frame(std::chrono::duration_cast<std::chrono::microseconds>(budget_ / 2));
        const Rect picture_area = update_interface(*events);
        session_.update();
        workbench_.report();
        if (overlaps) player_.begin_frame();

        if (const double ms = since_drawn_.lap_ms(); !asleep) {
            redraw_ms_.add(ms);
            slowest_redraw_ms_ = std::max(slowest_redraw_ms_, ms);
        }
        draw(picture_area);
        const bool is_last = workbench_.wants_to_quit() || window_.should_close() || player_.is_done();
        if (is_last && !options_.screenshot.empty())
            write_image(options_.screenshot, read_back_buffer(window_.framebuffer_size()), 8);
        // The swap may wait for the monitor, which is no part of drawing.
        glFinish();
        if (is_new_frame) player_.add_draw_time(since_drawn_.ms());
        window_.swap_buffers();
        if (is_last) return workbench_.close();

        // What became ready while the panels were drawn need not wait another frame.
        const bool has_news = session_.update();
        player_.begin_frame();
        quiet_frames =
            player_.is_idle() && !workbench_.is_working() && !asleep && !has_news ? quiet_frames + 1 : 0;
        if (!options_.no_vsync || player_.is_idle()) keep_pace();
    }
}

/// Waits a little, watching the files. Returns events only if there is cause to draw.
std::optional<WindowEvents> Viewer::doze() {
    const Stopwatch waiting;
    const WindowEvents events = window_.poll(doze_ms / 1000);
    const bool was_woken = waiting.ms() < doze_ms || !events.keys.empty() || !events.dropped_files.empty();
    player_.skip_gap();
    const bool has_cause =
        session_.update() || was_woken || workbench_.is_working() || since_drawn_.ms() > idle_redraw_ms;
    return window_.should_close() || (has_cause && !window_.is_minimised()) ? std::optional(events)
                                                                            : std::nullopt;
}

Rect Viewer::update_interface(const WindowEvents& events) {
    if (interface_.set_scale(window_.content_scale(), overlay_.pixels_per_unit())) overlay_.reload_fonts();
    workbench_.refresh();
    overlay_.begin(events);
    const ui::Interface::Outcome outcome =
        interface_.frame(workbench_.state(budget_.count() * 1000), events.keys);
    workbench_.apply(outcome);
    for (const std::string& path : events.dropped_files) session_.open_file(path);
    if (const std::string title = workbench_.title(); std::exchange(title_, title) != title)
        window_.set_title(title);
    return outcome.picture_area;
}

void Viewer::draw(Rect picture_area) {
    const Texture* picture =
        session_.lacks_input() || player_.shown() == nullptr ? nullptr : connection_.presenter->front();
    const Rect place = picture != nullptr ? interface_.place(picture->size(), picture_area) : Rect{};
    picture_view_.draw(picture, place, picture_area, window_.framebuffer_size(), window_.content_scale());
    overlay_.draw();
}

// Not every driver honours vsync. The cap is a hair faster than the monitor, so as never to fight one that
// does.
void Viewer::keep_pace() {
    const auto period = std::chrono::duration_cast<std::chrono::steady_clock::duration>(budget_ * 0.995);
    next_frame_ = std::max(next_frame_ + period, std::chrono::steady_clock::now());
    std::this_thread::sleep_until(next_frame_);
}

}  // namespace cleave
