#pragma once

#include <optional>

#include "core/timing/stopwatch.hpp"
#include "gui/code/code_controller.hpp"
#include "gui/panel_content.hpp"
#include "gui/viewer_options.hpp"
#include "gui/warps/model_controller.hpp"
#include "session/unsaved_work_store.hpp"

namespace cleave {

/// A BannerController chooses the one message that the banner shows, from all the parts that may have one.
class BannerController {
public:
    /// All the arguments must outlive this.
    BannerController(const ViewerOptions& options, SessionSet& sessions, CodeController& code,
                     ModelController& model, const UnsavedWorkStore& unsaved_work);

    /// Call this once a frame, before `message`.
    void refresh();
    /// Returns the most urgent message.
    std::optional<ui::BannerMessage> message() const;
    void close(const ui::BannerMessage& shown);

    /// Passes each new error and warning to `ViewerOptions::on_message`.
    void report_new_messages();

private:
    Session& session() const { return sessions_.active().session; }
    Player& player() const { return sessions_.active().player; }

    const ViewerOptions& options_;
    SessionSet& sessions_;
    CodeController& code_;
    ModelController& model_;
    const UnsavedWorkStore& unsaved_work_;
    Strings gpu_notes_;
    bool shows_offers_;  // This is false with a frame limit, because a script is then running the window.
    Strings reported_;
    std::optional<CodeKey> users_code_;
    Stopwatch since_blank_;
    bool is_blank_ = false;
};

}  // namespace cleave
