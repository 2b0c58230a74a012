#pragma once

#include <optional>
#include <string>

#include "core/timing/stopwatch.hpp"
#include "gui/banner_controller.hpp"
#include "gui/code/code_controller.hpp"
#include "gui/explore/explore_controller.hpp"
#include "gui/export_controller.hpp"
#include "gui/instrument_controller.hpp"
#include "gui/lesson/lesson_controller.hpp"
#include "gui/main_window_ui.hpp"
#include "gui/show_controller.hpp"
#include "gui/warps/model_controller.hpp"
#include "player/governor_set.hpp"
#include "session/recent_files.hpp"
#include "session/unsaved_work_store.hpp"

namespace cleave {

/// A PanelController connects the panels to the active session. It gathers the content that they show, and
/// performs the actions that they return.
class PanelController {
public:
    PanelController(const ViewerOptions& options, const Catalogue& catalogue, SessionSet& sessions,
                    GovernorSet& governors, ShowController& show_controller);

    /// Updates the export, the instruments and the timings. Call this once a frame, before `content`.
    void refresh();
    /// Returns what the panels show. It refers to the session's data, so use it only within the current
    /// frame.
    ui::PanelContent content(double budget_ms) const;
    std::string title() const;
    const std::optional<DeviceRace>& race() const { return readable_race_; }

    /// Performs the result's actions, and applies its view settings and queries.
    void apply(const ui::UiResult& result);
    /// Performs the actions in order. An error goes to the session's messages, and does not stop the rest.
    void perform(const ui::Actions& actions);

    /// Passes each new error and warning to `ViewerOptions::on_message`. With a frame limit, it throws if an
    /// error keeps frames from running, because a script would otherwise wait forever.
    void report_messages();

    /// Says that the files on the command line are still being read. An empty name ends that.
    void set_awaited(std::string name) { awaited_ = std::move(name); }

    /// Stores unsaved work, so that the next start can offer to restore it.
    void close();

    /// Returns whether there is progress to show, in which case the window must redraw even while paused.
    bool is_working() const {
        return session().is_preparing() || sessions_.is_switching() || exporter_.is_busy() ||
               instruments_.has_pending_update() || explorer_.is_working() || code_.is_working() ||
               model_.has_pending_update() || lessons_.has_pending_update() ||
               unsaved_work_.is_behind(session());
    }

    /// Returns whether an instrument needs the device to itself, so that no frame may start.
    bool is_device_reserved() const { return instruments_.is_timing(); }

    /// Begins to quit. A running export finishes first, unless the user cancels it.
    void quit() { is_quitting_ = true; }
    bool is_quitting() const { return is_quitting_; }
    bool has_quit() const { return is_quitting_ && !exporter_.is_busy(); }

private:
    Session& session() const { return sessions_.active().session; }
    Player& player() const { return sessions_.active().player; }
    void perform(const ui::Action& action);
    std::optional<ui::BannerMessage> message() const;
    std::string activity() const;
    std::string why_no_picture() const;
    void perform_simple(ui::SimpleAction action);
    void resolve_clash(MergeSide winner);
    void save(const std::string& path);
    void save_checkpoint(const std::string& path);
    void collect_export();
    void refresh_model();
    void note_recent_files();
    void refresh_lessons();
    /// Closes the banner's message. If there is none, cancels whatever is taking long, or ends the show.
    void close_message();
    bool cancel_slow_frame();
    void show_status(const std::string& status);
    std::optional<ui::PlaybackPosition> position() const;

    const ViewerOptions& options_;
    const Catalogue& catalogue_;
    SessionSet& sessions_;
    GovernorSet& governors_;
    ShowController& show_controller_;
    ExportController exporter_;
    InstrumentController instruments_;
    ExploreController explorer_;
    CodeController code_;
    LessonController lessons_;
    ModelController model_;
    RecentFiles recent_files_;
    Strings noted_files_;  // These are the open files that `recent_files_` has been told of.
    std::string awaited_;
    UnsavedWorkStore unsaved_work_{UnsavedWorkStore::default_folder()};
    BannerController banner_;
    std::string status_;
    Timings readable_timings_;
    DeviceLoad readable_load_;
    std::optional<DeviceRace> readable_race_;
    Stopwatch since_timings_, since_ready_, since_status_;
    bool is_dragging_ = false, is_quitting_ = false;
};

}  // namespace cleave
