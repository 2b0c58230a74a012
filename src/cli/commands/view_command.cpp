#include <fmt/format.h>
#include <fmt/ranges.h>

#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "cli/commands/commands.hpp"
#include "cli/job_loading.hpp"
#include "cli/messages.hpp"
#include "cli/report.hpp"
#include "core/error.hpp"
#include "gui/viewer.hpp"
#include "media/image_files.hpp"
#include "platform/temporary_file.hpp"
#include "player/player_status.hpp"
#include "show/playlist_loader.hpp"
#include "startup/drivers.hpp"
#include "startup/own_process.hpp"

namespace cleave {

namespace {

struct ViewCommandOptions : JobOptions {
    std::optional<int> frames;
    std::optional<InteropMode> interop;
    bool egl = false, no_vsync = false, always_open = false, paused = false;
    std::string screenshot, instrument, race;
    double text_size = 100;
    std::optional<double> target_fps;
    bool show = false, panel = false;
    std::string playlist;
    std::optional<int> monitor;
    Strings commands;  ///< These are the names of all commands, for recognising a mistyped one.
};

/// Throws if the pipeline's name looks like a mistyped command. The word `view` is optional, so an unknown
/// command is parsed as a pipeline.
void refuse_mistyped_command(const JobSpec& spec, const Strings& commands, const Catalogue& catalogue) {
    const std::string& word = spec.pipeline;
    if (word.empty() || catalogue.knows(word) || pipeline_is_input_file(spec, catalogue) ||
        nearest_name(catalogue.all_names(), word))
        return;
    if (nearest_name(commands, word)) throw UsageError("{}", unknown_name("command", word, commands));
}

/// Returns the job to open. The user can fix their own kernel or chain while the window is open, so a mistake
/// in it throws only with --frames, when a script is waiting.
Job job_to_view(const ViewCommandOptions& options, const Catalogue& catalogue) {
    const JobSpec& spec = options.spec;
    std::error_code ignored;
    const bool is_own_file =
        catalogue.knows(spec.pipeline) && std::filesystem::is_regular_file(spec.pipeline, ignored);
    if (options.frames || !is_own_file || !spec.resume.empty() ||
        Document(catalogue, spec.pipeline).has_opened()) {
        Job job = load_checked_job(options, catalogue);
        // The window takes a checkpoint's size by itself, and only until the simulation starts again.
        job.request.sizing = {spec.size};
        return job;
    }
    Job job{spec.pipeline, {.variant = spec.variant, .stage = spec.stage, .sizing = {spec.size}}};
    if (!options.camera.empty()) job.request.inputs.push_back(camera_input(options.camera));
    for (const std::string& path : spec.input_files) job.request.inputs.push_back(read_job_input(path, spec));
    return job;
}

/// Files that take longer than this to read are read while the window is already open.
constexpr std::chrono::milliseconds wait_for_reading{200};

/// A script's frames, a show and a checkpoint all start from the finished job, and a screenshot must be known
/// not to replace one of its files.
bool may_read_behind_window(const ViewCommandOptions& options) {
    return !options.frames && !options.show && options.playlist.empty() && options.spec.resume.empty() &&
           options.screenshot.empty() &&
           (!options.spec.pipeline.empty() || !options.spec.input_files.empty());
}

/// Returns a job that shows nothing, but has the settings that last for the whole run.
Job placeholder_job(const JobSpec& spec, const Catalogue& catalogue) {
    return load_job({.pipeline = catalogue.defaults().for_picture, .size = spec.size, .shape = spec.shape},
                    catalogue);
}

ViewerOptions viewer_options(const ViewCommandOptions& options) {
    const auto if_given = [](const std::string& text) {
        return text.empty() ? std::nullopt : std::optional(text);
    };
    return {.sessions = {.device = options.device,
                         .interop = options.interop.value_or(InteropMode::Auto),
                         .preflight_server = options.preflight_server(),
                         .uses_tunings = !options.untuned,
                         .starts_paused = options.paused,
                         .frame_limit = options.frames},
            .program = this_program(),
            .on_message = [](const std::string& message) { print_message("{}\n", message); },
            .vsync = !options.no_vsync,
            .use_egl = options.egl,
            .text_size = static_cast<int>(options.text_size),
            .instrument = instrument_named(options.instrument),
            .target_fps = options.target_fps,
            .race_device = if_given(options.race),
            .screenshot = if_given(options.screenshot),
            .starts_show = options.show || !options.playlist.empty(),
            .keeps_panel_in_show = options.panel,
            .show_monitor = options.monitor};
}

/// Starts the drivers from a low-priority thread, and returns the finished task. A CPU driver starts its
/// workers when it is first asked for devices, and they inherit the caller's priority. At normal priority
/// they would slow the panels.
Task<std::vector<Device>> start_drivers_at_low_priority() {
    ThreadPool pool;
    auto started = pool.submit([] {
        lower_thread_priority();
        return start_drivers();
    });
    started.wait();
    return started;
}

void add_running_state(Json& header, Viewer& viewer) {
    const SessionSet& sessions = viewer.sessions();
    const Player& player = sessions.active().player;
    const DeviceLoad load = device_load_of(player);
    header["busy"] = load.busy;
    header["waits_for"] = load.waits_for;
    header["paused"] = player.is_paused();
    header["seconds"] = player.frame_inputs().time;
    if (const auto progress = simulation_progress_of(player)) header["steps"] = progress->steps;
    if (const ProbeHistory& probes = player.probe_history(); !probes.rows().empty())
        for (std::size_t i = 0; i < probes.columns().size(); ++i)
            header["probes"][probes.columns()[i].name] = probes.rows().back().values[i];
    if (const auto governor_status = viewer.governors().describe(sessions))
        header["governor"] = {{"target_fps", governor_status->target_fps},
                              {"choice", governor_status->choice},
                              {"changes", viewer.governors().changes()}};
    if (const auto race = device_race_of(sessions))
        header["race"] = race_json(
            {{{sessions.active().device().name, race->sides[0].kernels_ms, race->sides[0].transfer_ms},
              {sessions.second_device()->device().name, race->sides[1].kernels_ms,
               race->sides[1].transfer_ms}}});
    if (const Show* show = viewer.show()) header["played"] = show->played();
}

void print_report(const ViewCommandOptions& options, Viewer& viewer) {
    const auto& [connection, session, player] = viewer.sessions().active();
    Json header = report_header(session.workspace().request().chain.name, connection.executor->device().name,
                                player.shown() != nullptr ? player.shown()->run.plan().size : Size{});
    header["interop"] = connection.shared ? "shared" : "copy";
    header["interop_reason"] = connection.reason;
    header["frames"] = player.frames();
    header["redraw_ms"] = summary_json(viewer.redraw_ms());
    header["slowest_redraw_ms"] = viewer.slowest_redraw_ms();
    header["frames_to_show"] = summary_json(player.frames_to_show());
    add_running_state(header, viewer);
    print_timings(options.json, header, {&player.timings(), 1});
}

void run_view(ViewCommandOptions options, const Catalogue& catalogue) {
    ViewerOptions window = viewer_options(options);
    JobSpec& spec = options.spec;
    if (window.starts_show && spec.pipeline.empty() && spec.input_files.empty() && options.camera.empty())
        spec.pipeline = catalogue.demo_names().at(0);
    std::optional<Error> open_error;
    const auto read_job = [&] {
        try {
            if (!options.playlist.empty()) window.playlist = load_playlist(options.playlist, catalogue);
            refuse_mistyped_command(spec, options.commands, catalogue);
            return job_to_view(options, catalogue);
        } catch (const Error& error) {
            if (!options.always_open) throw;
            open_error = error;
            return load_job({}, catalogue);
        }
    };
    // Starting the drivers changes the environment, so no other thread may run meanwhile. If it fails, a
    // mistake in the job is still reported first.
    auto devices = start_drivers_at_low_priority();
    ThreadPool pool;
    Task<Job> reading = pool.submit(read_job);
    const bool reads_behind = may_read_behind_window(options) && !reading.is_ready(wait_for_reading);
    Job job = reads_behind ? placeholder_job(spec, catalogue) : reading.take();
    if (!reads_behind && open_error) window.starts_show = false;  // A show would hide the error message.
    if (window.screenshot) {
        require_writable_image(*window.screenshot);
        refuse_to_replace(*window.screenshot, job, spec.resume.empty() ? options.playlist : spec.resume);
    }
    const auto document = [&] { return Document(catalogue, job.pipeline, spec.settings, spec.preset); };
    Viewer viewer(window, catalogue, devices.take(),
                  reads_behind ? Document(catalogue, job.pipeline) : document(), job.request);
    const auto report_opening = [&] {
        // The session has already applied any tuning, so this call only tells the user about it.
        if (!job.request.chain.opens_untuned)
            use_tuning(job.request, options, catalogue, viewer.sessions().active().device());
        if (open_error)
            viewer.sessions().active().session.messages().set(MessageLog::Topic::Window,
                                                              {open_error->what()});
    };
    const auto try_to_open = [&] {
        if (!reading.is_ready()) return false;
        job = reading.take();
        viewer.sessions().active().session.workspace().open_job(document(), job.request);
        report_opening();
        return true;
    };
    if (reads_behind)
        viewer.await(std::filesystem::path(spec.input_files.empty() ? spec.pipeline : spec.input_files[0])
                         .filename()
                         .string(),
                     try_to_open);
    else
        report_opening();
    viewer.run();
    if (options.json || options.frames) print_report(options, viewer);
    // OpenCL cannot stop a kernel, and the destructors would wait forever for one that never ends. So exit
    // without them. The same goes for a file that is still being read.
    if (viewer.sessions().cancel_and_check_stuck() || reading.is_pending()) {
        std::fflush(stdout);
        const auto no_more_files = TemporaryFile::remove_all();
        std::_Exit(0);
    }
}

}  // namespace

void add_view_command(CommandLine& line) {
    const auto options = std::make_shared<ViewCommandOptions>();
    const auto run = [options](const Catalogue& catalogue) { run_view(*options, catalogue); };
    Command& command = line.add("view", "Open the window (the default command)", options->json, run);
    add_job_options(command, *options);
    add_variant_options(command, *options);
    add_frames_option(command, options->frames, "Exit after this many frames");
    add_interop_options(command, options->interop, options->egl,
                        "How frames reach OpenGL: auto, shared or copy");
    command.option("--screenshot", options->screenshot, "Save the whole window at exit").value_name("FILE");
    command.flag("--no-vsync", options->no_vsync, "Do not cap the frame rate");
    command.flag("--always-open", options->always_open,
                 "If a file cannot be opened, say so in the window instead of exiting");
    command.flag("--paused", options->paused, "Start paused, at time 0");
    command.option("--text-size", options->text_size, "The size of the panels' text (default 100)")
        .number(75, 200)
        .value_name("PERCENT");
    command
        .option("--instrument", options->instrument,
                fmt::format("Start with that open: {}", fmt::join(instrument_names(), ", ")))
        .one_of_any_case(instrument_names())
        .value_name("NAME");
    command
        .option("--target-fps", options->target_fps,
                "The governor's frame rate (default: the monitor's, or 30 on a CPU)")
        .rewritten([](const std::string& text) { return lower_case(text) == "off" ? "0" : text; })
        .number(0, 1000)
        .value_name("R|off");
    command.flag("--show", options->show, "Start in show mode: full screen, with no panel");
    command.option("--playlist", options->playlist, "Show this list of pipelines, in a loop")
        .value_name("FILE")
        .excludes({"PIPELINE", "--set", "--preset", "--input", "--camera", "--variant", "--stage", "--fuse",
                   "--schedule", "--group-size"});
    command.option("--monitor", options->monitor, "The monitor for a show, from 1 (default: the last)")
        .whole_number(1, 64)
        .value_name("N");
    command.flag("--panel", options->panel, "Keep the panel's window open during a show");
    add_race_option(command, options->race).excludes({"--playlist"});
    add_resume_options(command, *options, {"--playlist", "--race"});
    command.check([options, &line](const Strings&) { options->commands = line.names(); });
}

}  // namespace cleave
