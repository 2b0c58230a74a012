#include "gui/show_controller.hpp"

namespace cleave {

ShowController::Running::Running(const ShowController& hand)
    : show_window(hand.main_, {.vsync = !hand.options_.no_vsync, .use_egl = hand.options_.egl},
                  hand.options_.monitor),
      show(hand.sessions_, hand.items_) {}

ShowController::ShowController(const Options& options, const Catalogue& catalogue, const Window& main,
                               SessionSet& sessions, std::vector<PlaylistItem> playlist)
    : options_(options),
      catalogue_(catalogue),
      main_(main),
      sessions_(sessions),
      items_(std::move(playlist)),
      keeps_main_window_(options.panel) {
    if (!items_.empty()) sessions.active().session.play(items_[0]);
}

void ShowController::start() {
    if (items_.empty()) items_ = load_demos(catalogue_);
    running_.emplace(*this);
    main_.set_visible(keeps_main_window_);
    main_.set_vsync(false);  // two windows that each wait for a monitor would halve the rate
}

void ShowController::end() {
    running_.reset();
    if (!sessions_.is_switching()) sessions_.stop_preloading();
    main_.set_visible(true);
    main_.set_vsync(!options_.no_vsync);
}

void ShowController::move_by(int places) {
    if (running_) return running_->show.move_by(places);
    Session& session = sessions_.active().session;
    const Strings& demos = catalogue_.demo_names();
    const std::size_t place =
        find_name(demos, session.document().pipeline()).value_or(places > 0 ? demos.size() - 1 : 0);
    session.open_pipeline(demos[(place + demos.size() + places) % demos.size()]);
}

void ShowController::toggle_main_window() {
    if (!running_) return;
    keeps_main_window_ = !keeps_main_window_;
    main_.set_visible(keeps_main_window_);
}

}  // namespace cleave
