#include "app/viewer.hpp"

#include <thread>

#include "core/error.hpp"
#include "core/overloaded.hpp"
#include "media/media.hpp"

namespace cleave {
namespace {

/// ImGui needs a few frames to settle after an event; then a paused window stops drawing.
constexpr int settling_frames = 3;
constexpr double idle_wait_s = 1, timings_refresh_ms = 250, noticeable_build_ms = 150;

Request for_window(Request request, const Presenter& presenter) {
    request.sink = presenter.sink();
    request.look = Look{};
    return request;
}

std::string describe_picture(const Prepared& shown) {
    const Size size = shown.run.plan().size;
    const std::string text = fmt::format("{} × {}", size.width, size.height);
    return shown.view
               ? fmt::format("grey from {:.4g} to {:.4g}  ·  {}", shown.view->low, shown.view->high, text)
               : text;
}

}  // namespace

Viewer::Viewer(const Options& options, const Catalogue& catalogue, Job job,
               const std::vector<Device>& devices)
    : options_(options),
      catalogue_(catalogue),
      window_({.vsync = !options.no_vsync, .use_egl = options.egl}),
      connection_(connect_as_asked(options, devices, catalogue)),
      session_(catalogue, *connection_.executor, job.pipeline,
               for_window(std::move(job.request), *connection_.presenter)),
      player_(session_, *connection_.presenter, options.frames, options.paused),
      budget_(1 / window_.refresh_rate()),
      notices_(unused_gpu_notes(devices)) {}

void Viewer::run() {
    // A GPU computes the next frame while this one is drawn. A CPU device would only fight the drawing
    // for cores, and spoil the kernels' times, so it computes while the loop would otherwise sleep.
    const bool overlaps = connection_.executor->device().type != "cpu" || options_.no_vsync;
    const auto patience = std::chrono::duration_cast<std::chrono::microseconds>(budget_);
    for (int quiet_frames = 0;;) {
        const bool minimised = window_.is_minimised();
        const bool asleep = minimised || quiet_frames >= settling_frames;
        const WindowEvents events = window_.poll(asleep ? idle_wait_s : 0);
        if (asleep) player_.skip_gap();
        if (minimised && !window_.should_close()) continue;

        const bool is_new_frame = player_.finish_frame(patience);
        const Rect picture_area = update_interface(events);
        session_.update();
        report_errors();
        if (overlaps) player_.begin_frame();

        const Stopwatch drawing;
        draw(picture_area);
        const bool is_last = quit_ || window_.should_close() || player_.is_done();
        if (is_last && !options_.screenshot.empty())
            write_image(options_.screenshot, read_back_buffer(window_.framebuffer_size()), 8);
        // The swap may wait for the monitor, which is no part of drawing.
        glFinish();
        if (is_new_frame) player_.add_draw_time(drawing.ms());
        window_.swap_buffers();
        if (is_last) return;

        player_.begin_frame();
        quiet_frames = player_.is_idle() && !session_.is_preparing() && !asleep ? quiet_frames + 1 : 0;
        if (!options_.no_vsync || player_.is_idle()) keep_pace();
    }
}

Rect Viewer::update_interface(const WindowEvents& events) {
    const Timings& timings = player_.timings();
    if (since_timings_.ms() > timings_refresh_ms || timings.frame_ms.values().size() < 4 ||
        player_.is_done() || player_.is_paused()) {
        readable_timings_ = timings;
        since_timings_ = {};
    }
    if (!session_.is_preparing()) since_ready_ = {};
    if (interface_.set_scale(window_.content_scale(), overlay_.pixels_per_unit())) overlay_.reload_fonts();

    overlay_.begin();
    const ui::Interface::Outcome outcome = interface_.frame(state(), events.keys);
    for (const ui::Action& action : outcome.actions) apply(action);
    for (const std::string& path : events.dropped_files) session_.open_file(path);
    session_.set_bounds(outcome.picture_area.size);

    const Request& request = session_.request();
    const std::string title = fmt::format("{}{} - cleave", request.chain.name,
                                          request.inputs.empty() ? "" : " - " + request.inputs[0].name);
    if (std::exchange(title_, title) != title) window_.set_title(title);
    return outcome.picture_area;
}

ui::State Viewer::state() const {
    const Request& request = session_.request();
    const Device& device = connection_.executor->device();
    const Prepared* shown = session_.lacks_input() ? nullptr : player_.shown();
    const Names& stages = session_.stages();
    return {
        .catalogue = catalogue_,
        .pipelines = session_.pipelines(),
        .pipeline = session_.pipeline(),
        .chain = request.chain,
        .variant = request.chain.variant(request.variant).name,
        .stages = stages,
        .stage = stages.empty() ? "" : stages[find_name(stages, request.stage).value_or(stages.size() - 1)],
        .graph = shown != nullptr ? &shown->graph : nullptr,
        .timings = readable_timings_,
        .frame_history = player_.timings().frame_ms,
        .budget_ms = budget_.count() * 1000,
        .device = fmt::format("{}  {}", device.type == "cpu" ? "CPU" : "GPU", device.name),
        .interop = fmt::format("{}: {}", connection_.shared ? "Shared texture" : "Copied to the texture",
                               connection_.reason),
        .picture = shown != nullptr ? describe_picture(*shown) : "",
        .notices = notices_,
        .error = session_.error(),
        .empty = session_.lacks_input() ? "Drop a picture here, or start cleave with -i FILE"
                 : shown == nullptr && session_.error().empty() ? "Building kernels…"
                                                                : "",
        .paused = player_.is_paused(),
        .building = since_ready_.ms() > noticeable_build_ms};
}

void Viewer::apply(const ui::Action& action) {
    std::visit(
        Overloaded{
            [&](const ui::OpenPipeline& open) { session_.open_pipeline(open.name); },
            [&](const ui::ChooseVariant& variant) { session_.choose_variant(variant.name); },
            [&](const ui::ChooseStage& stage) { session_.choose_stage(stage.name); },
            [&](const ui::SetValue& set) { session_.set_value(set.step, set.parameter, set.value); },
            [&](ui::TogglePause) { player_.toggle_pause(); },
            [&](ui::CloseBanner) { session_.error().empty() ? notices_.clear() : session_.dismiss_error(); },
            [&](ui::Quit) { quit_ = true; }},
        action);
}

void Viewer::report_errors() {
    const std::string& error = session_.error();
    // A script that waits for a number of frames would never get them.
    if (!error.empty() && options_.frames && !session_.prepared()) throw Error("{}", error);
    if (std::exchange(reported_error_, error) != error && !error.empty()) fmt::print(stderr, "{}\n", error);
}

void Viewer::draw(Rect picture_area) {
    const Texture* picture = session_.lacks_input() ? nullptr : connection_.presenter->front();
    picture_view_.draw(picture, picture_area, window_.framebuffer_size(), window_.content_scale());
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
