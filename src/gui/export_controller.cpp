#include "gui/export_controller.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/error.hpp"
#include "render/output_writer.hpp"

namespace cleave {

void ExportController::begin(const ui::Export& wanted) {
    constexpr double default_rate = 60;
    auto& [connection, session, player] = sessions_.active();
    try {
        if (export_) throw Error("{} is still being written", path_);
        Request request =
            player.shown() != nullptr ? session.governed_request() : session.workspace().request();
        request.resumption.reset();  // An export continues from what the window shows.
        if (player.shown() == nullptr || wanted.size != player.shown()->run.plan().size)
            request.sizing.exact = wanted.size;
        require_within_limits(wanted.size, "the picture to export");

        RenderOptions render_options{NumberedName(wanted.path)};
        const bool is_clip = takes_every_frame(render_options, request);
        const FrameSource* frame_source =
            player.playback() != nullptr ? &player.playback()->frame_source() : nullptr;
        const bool is_live = frame_source != nullptr && frame_source->is_live();
        const double rate = frame_source != nullptr ? frame_source->timing.rate.value() : default_rate;
        if (frame_source == nullptr || (!is_clip && !is_live))
            render_options.start = static_cast<int>(std::lround(player.frame_inputs().time * rate));
        if (!is_clip || frame_source == nullptr || is_live)
            render_options.frames =
                is_clip ? std::max(1, static_cast<int>(std::lround(wanted.seconds * rate))) : 1;

        if (frame_source == nullptr || !is_clip || is_live) request.saved = player.save_simulation();
        if (is_live) player.set_camera_open(false);
        path_ = wanted.path;
        const Device& device = sessions_.active().device();
        export_.emplace(
            sessions_.pool(), catalogue_, device, std::move(request), std::move(render_options),
            preflight_for(sessions_.options().preflight_server, device, Preflight::Purpose::Background));
    } catch (const std::exception& error) {
        session.messages().set_error(as_error(error));
    }
}

void ExportController::cancel() {
    export_.reset();
    sessions_.active().player.set_camera_open(true);
}

std::optional<std::string> ExportController::take_finished() {
    if (!export_ || !export_->is_done()) return std::nullopt;
    try {
        for (const std::string& warning : export_->take_result().warnings)
            sessions_.active().session.messages().add(MessageLog::Topic::File, warning);
    } catch (...) {
        cancel();
        throw;
    }
    cancel();
    return path_;
}

std::string ExportController::progress() const {
    return export_ ? fmt::format("Writing {}: {:.0f}%", path_, 100 * export_->progress()) : "";
}

}  // namespace cleave
