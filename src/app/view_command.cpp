#include "app/commands.hpp"
#include "app/report.hpp"
#include "app/viewer.hpp"
#include "media/media.hpp"

namespace cleave {

void view_command(const Options& options, const Catalogue& catalogue) {
    Job job = load_job(options, catalogue);
    if (!options.screenshot.empty()) require_writable_image(options.screenshot);
    Viewer viewer(options, catalogue, std::move(job), list_devices());
    viewer.run();
    if (!options.json && !options.frames) return;

    const Player& player = viewer.player();
    const Connection& connection = viewer.connection();
    Json header = report_header(viewer.session().request().chain.name, connection.executor->device().name,
                                player.shown() != nullptr ? player.shown()->run.plan().size : Size{});
    header["interop"] = connection.shared ? "shared" : "copy";
    header["interop_reason"] = connection.reason;
    header["frames"] = player.frames();
    print_timings(options.json, header, {&player.timings(), 1});
}

}  // namespace cleave
