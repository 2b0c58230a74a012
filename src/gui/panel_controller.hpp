#pragma once

#include "gui/export_controller.hpp"
#include "gui/instrument_controller.hpp"
#include "gui/panel_layout.hpp"
#include "gui/show_controller.hpp"
#include "player/governor_set.hpp"
#include "session/unsaved_work_store.hpp"

namespace cleave {

/// Stands between the panels and the session: it tells them what to show, and does what they ask.
class PanelController {
public:
    PanelController(const ViewerOptions& options, const Catalogue& catalogue, SessionSet& sessions,
                    GovernorSet& governors, ShowController& show_controller);

    /// Call it once a frame, before `state`.
    void refresh();
    ui::State state(double budget_ms) const;
    std::string title() const;
    const std::optional<DeviceRace>& race() const { return readable_race_; }

    void apply(const ui::PanelLayout::Outcome& outcome);
    void perform(const ui::Actions& actions);

    /// Prints errors and warnings once each. Throws where a script would wait in vain for its frames.
    void report_messages();

    /// Keeps what is unsaved, for the next start.
    void close();

    /// Whether there is progress to show, even while paused.
    bool is_working() const {
        return session().is_preparing() || sessions_.is_switching() || exporter_.is_busy() ||
               instruments_.has_news_due();
    }

    /// Whether an instrument needs the device to itself.
    bool holds_frames() const { return instruments_.is_timing(); }

    /// An export is finished first, unless the user then says otherwise.
    void quit() { is_quitting_ = true; }
    bool is_quitting() const { return is_quitting_; }
    bool has_quit() const { return is_quitting_ && !exporter_.is_busy(); }

private:
    Session& session() const { return sessions_.active().session; }
    Player& player() const { return sessions_.active().player; }
    void perform(const ui::Action& action);
    std::optional<ui::Message> message() const;
    std::string activity() const;
    std::string why_no_picture() const;
    void report_new_messages();
    void obey(ui::SimpleAction signal);
    void settle(MergeSide winner);
    void save(const std::string& path);
    void follow_export();
    void close_message();
    bool cancel_slow_frame();
    void show_news(const std::string& news);
    std::optional<ui::PlaybackPosition> position() const;

    const ViewerOptions& options_;
    const Catalogue& catalogue_;
    SessionSet& sessions_;
    GovernorSet& governors_;
    ShowController& show_controller_;
    ExportController exporter_;
    InstrumentController instruments_;
    UnsavedWorkStore unsaved_work_{UnsavedWorkStore::usual_folder()};
    Strings notices_;
    bool shows_offers_;  // not in a run of so many frames, which is a script's
    Strings reported_;
    std::string news_;
    std::optional<CodeKey> users_code_;
    Timings readable_timings_;
    DeviceLoad readable_load_;
    std::optional<DeviceRace> readable_race_;
    Stopwatch since_timings_, since_ready_, since_news_, since_blank_;
    bool is_dragging_ = false, is_blank_ = false, is_quitting_ = false;
};

}  // namespace cleave
