#include "gui/show_controller.hpp"

#include "show/playlist_loader.hpp"

namespace cleave {

ShowController::Running::Running(const ShowController& controller)
    : show_window(controller.main_,
                  {.vsync = controller.options_.vsync, .use_egl = controller.options_.use_egl},
                  controller.options_.show_monitor),
      show(controller.sessions_, controller.items_, controller.options_.program) {}

ShowController::ShowController(const ViewerOptions& options, const Catalogue& catalogue, const Window& main,
                               SessionSet& sessions)
    : options_(options),
      catalogue_(catalogue),
      main_(main),
      sessions_(sessions),
      items_(options.playlist),
      keeps_main_window_(options.keeps_panel_in_show) {
    if (!items_.empty()) sessions.active().session.workspace().play(items_[0]);
}

void ShowController::start() {
    if (items_.empty()) items_ = load_demos(catalogue_);
    running_.emplace(*this);
    main_.set_visible(keeps_main_window_);
    main_.set_vsync(false);  // If both windows waited for a monitor, the frame rate would halve.
}

void ShowController::end() {
    running_.reset();
    if (!sessions_.is_switching()) sessions_.stop_preloading();
    main_.set_visible(true);
    main_.set_vsync(options_.vsync);
}

void ShowController::move_by(int places) {
    if (running_) return running_->show.move_by(places);
    Session& session = sessions_.active().session;
    const Strings& demos = catalogue_.demo_names();
    const std::size_t place = find_name(demos, session.workspace().document().pipeline())
                                  .value_or(places > 0 ? demos.size() - 1 : 0);
    session.workspace().open_pipeline(demos[(place + demos.size() + places) % demos.size()]);
}

void ShowController::toggle_main_window() {
    if (!running_) return;
    keeps_main_window_ = !keeps_main_window_;
    main_.set_visible(keeps_main_window_);
}

}  // namespace cleave
