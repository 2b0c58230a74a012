#include <cstdlib>
#include <filesystem>
#include <future>

#include "cli/commands/commands.hpp"
#include "cli/report.hpp"
#include "gui/viewer.hpp"
#include "media/image_files.hpp"
#include "platform/environment.hpp"
#include "platform/temporary_file.hpp"
#include "player/player_status.hpp"

namespace cleave {

namespace {

/// A mistake in the user's own kernel or chain is for mending with the window open, unless a script waits.
Job job_to_view(const Options& options, const Catalogue& catalogue) {
    std::error_code ignored;
    const bool is_own_file =
        catalogue.knows(options.pipeline) && std::filesystem::is_regular_file(options.pipeline, ignored);
    if (options.frames || !is_own_file || Document(catalogue, options.pipeline).has_opened())
        return load_job(options, catalogue);
    Job job{options.pipeline, {.variant = options.variant, .stage = options.stage, .sizing = {options.size}}};
    if (!options.camera.empty()) job.request.inputs.push_back(camera_input(options.camera));
    for (const std::string& path : options.inputs)
        job.request.inputs.push_back(read_given_input(path, options));
    return job;
}

/// A CPU driver starts its workers when it is first asked for devices. They must not hold up the panel.
std::vector<Device> devices_that_give_way() {
    return std::async(std::launch::async,
                      [] {
                          lower_thread_priority();
                          return list_devices();
                      })
        .get();
}

void add_running_state(Json& header, Viewer& viewer) {
    const SessionSet& sessions = viewer.sessions();
    const Player& player = sessions.active().player;
    const ui::DeviceLoad load = load_of(player);
    header["busy"] = load.busy;
    header["waits_for"] = load.waits_for;
    header["paused"] = player.is_paused();
    header["seconds"] = player.frame_inputs().time;
    if (const auto progress = progress_of(player)) header["steps"] = progress->steps;
    if (const auto governor_status = viewer.governors().describe(sessions))
        header["governor"] = {{"target_fps", governor_status->target_fps},
                              {"choice", governor_status->choice},
                              {"changes", viewer.governors().changes()}};
    if (const auto race = race_in(sessions))
        header["race"] = race_json(
            {{{sessions.active().device().name, race->sides[0].kernels_ms, race->sides[0].transfer_ms},
              {sessions.second_device()->device().name, race->sides[1].kernels_ms,
               race->sides[1].transfer_ms}}});
    if (const Show* show = viewer.show()) header["played"] = show->played();
}

void print_report(const Options& options, Viewer& viewer) {
    const auto& [connection, session, player] = viewer.sessions().active();
    Json header = report_header(session.request().chain.name, connection.executor->device().name,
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

}  // namespace

void view_command(const Options& given, const Catalogue& catalogue) {
    Options options = given;
    std::vector<PlaylistItem> playlist;
    Job job;
    std::string refusal;
    try {
        if (!options.playlist.empty()) playlist = load_playlist(options.playlist, catalogue);
        job = job_to_view(options, catalogue);
    } catch (const Error& error) {
        if (!options.always_open) throw;
        refusal = error.what();
        options.show = false;  // which would hide the message
        job = load_job({}, catalogue);
    }
    if (!options.screenshot.empty()) {
        require_writable_image(options.screenshot);
        refuse_to_replace(options.screenshot, job, options);
    }
    Viewer viewer(options, catalogue, std::move(job), std::move(playlist), devices_that_give_way());
    if (!refusal.empty()) viewer.sessions().active().session.announce(refusal);
    viewer.run();
    if (options.json || options.frames) print_report(options, viewer);
    // OpenCL cannot stop a kernel, and every clean-up would wait for one that never ends.
    if (viewer.sessions().is_stuck()) {
        std::fflush(stdout);
        const auto no_more_files = TemporaryFile::remove_all();
        std::_Exit(0);
    }
}

}  // namespace cleave
