#include "gui/panel_controller.hpp"

#include <algorithm>

#include "core/error.hpp"
#include "core/overloaded.hpp"
#include "player/player_status.hpp"

namespace cleave {
namespace {

constexpr double timings_refresh_ms = 250, noticeable_ms = 150, news_lasts_ms = 3000, slow_frame_ms = 400;

std::string lines(const Strings& names) {
    return fmt::format("{}", fmt::join(names, "\n"));
}

}  // namespace

PanelController::PanelController(const ViewerOptions& options, const Catalogue& catalogue,
                                 SessionSet& sessions, GovernorSet& governors,
                                 ShowController& show_controller)
    : options_(options),
      catalogue_(catalogue),
      sessions_(sessions),
      governors_(governors),
      show_controller_(show_controller),
      exporter_(catalogue, sessions),
      instruments_(catalogue, sessions),
      notices_(unused_gpu_notes(sessions.devices())),
      shows_offers_(!options.sessions.frame_limit) {}

void PanelController::follow_export() {
    try {
        if (const auto written = exporter_.take_finished()) show_news("Saved " + *written);
    } catch (const std::exception& error) {
        if (player().is_done()) throw;
        is_quitting_ = false;  // so that the user sees why, and can try again
        session().messages().set_error(as_error(error));
    }
}

void PanelController::refresh() {
    if (!is_dragging_) unsaved_work_.keep(session());
    follow_export();
    instruments_.refresh();
    const Timings& timings = player().timings();
    if (since_timings_.ms() > timings_refresh_ms || timings.frame_ms.values().size() < 4 ||
        player().is_done() || player().is_paused()) {
        readable_timings_ = timings;
        readable_load_ = load_of(player());
        readable_race_ = race_in(sessions_);
        since_timings_ = {};
    }
    if (readable_race_.has_value() != (sessions_.second_device() != nullptr))
        readable_race_ = race_in(sessions_);
    if (!session().is_preparing()) since_ready_ = {};

    // New code of the user's is looked at once, since an empty checkerboard explains nothing.
    if (player().shown() == nullptr) return;
    const auto code = player().shown()->run.plan().users_code();
    if (std::exchange(users_code_, code) == code && !(is_blank_ && since_blank_.ms() > timings_refresh_ms))
        return;
    is_blank_ = code && sessions_.active().connection.presenter->front()->is_transparent();
    since_blank_ = {};
}

ui::State PanelController::state(double budget_ms) const {
    const Request& request = session().workspace().request();
    const Document& document = session().workspace().document();
    const GlConnection& connection = sessions_.active().connection;
    const Device& device = sessions_.active().device();
    const ShowWindow* show_window = show_controller_.show_window();
    const PreparedRun* shown = session().workspace().lacks_input() ? nullptr : player().shown();
    const Strings& stages = session().workspace().stages();
    const auto governor_status = governors_.describe(sessions_);
    if (governor_status && governor_status->target_fps > 0)
        budget_ms = std::max(budget_ms, 1000 / governor_status->target_fps);
    return {
        .catalogue = catalogue_,
        .pipelines = session().workspace().pipelines(),
        .pipeline = document.pipeline(),
        .chain = request.chain,
        .input_count = session().workspace().inputs().size(),
        .variant = request.chain.variant(request.variant).name,
        .stages = stages,
        .stage = stages.empty() ? "" : stages[find_name(stages, request.stage).value_or(stages.size() - 1)],
        .modified = document.is_modified(),
        .can_undo = document.can_undo(),
        .can_redo = document.can_redo(),
        .graph = shown != nullptr ? &player().shown_graph() : nullptr,
        .plan = shown != nullptr ? &shown->run.plan() : nullptr,
        .contrast = shown != nullptr ? shown->present_contrast() : std::nullopt,
        .look = request.look.value(),
        .inspection = session().inspection(),
        .instrument_results = instruments_.instrument_results(),
        .timings = readable_timings_,
        .frame_history = player().timings().frame_ms,
        .budget_ms = budget_ms,
        .device = label_of(device),
        .interop = fmt::format("{}: {}", connection.shared ? "Shared texture" : "Copied to the texture",
                               connection.reason),
        .activity = activity(),
        .message = message(),
        .empty = shown == nullptr ? why_no_picture() : "",
        .paused = player().is_paused(),
        .position = position(),
        .load = readable_load_,
        .simulation = progress_of(player()),
        .governor_status = governor_status,
        .fills = request.is_governed(),
        .devices = names_of(sessions_.devices(), label_of),
        .device_index = device.index,
        .race = readable_race_,
        .is_showing = show_window != nullptr,
        .is_black = show_window != nullptr && show_window->is_black()};
}

std::string PanelController::why_no_picture() const {
    if (session().workspace().lacks_input())
        return fmt::format("Drop {} picture here, or start cleave with -i FILE",
                           session().workspace().request().inputs.empty() ? "a" : "another");
    if (session().messages().error()) return "";  // the banner says why
    if (session().prepared()) return "No frame has finished yet";
    return session().is_preparing() ? "Building kernels…" : "Nothing is running. F5 tries again";
}

std::optional<ui::PlaybackPosition> PanelController::position() const {
    const Playback* video = player().playback();
    if (video == nullptr || video->frame_source().is_live()) return std::nullopt;
    const int frame = static_cast<int>(player().frame_inputs().frame);
    return ui::PlaybackPosition{frame, video->frame_source().frames,
                                video->frame_source().timing.seconds_at(frame), video->seconds()};
}

void PanelController::show_news(const std::string& news) {
    news_ = news;
    since_news_ = {};
}

std::string PanelController::title() const {
    const Request& request = session().workspace().request();
    return fmt::format("{}{}{} - cleave", session().workspace().document().is_modified() ? "*" : "",
                       request.chain.name, request.inputs.empty() ? "" : " - " + request.inputs[0].name);
}

std::optional<ui::Message> PanelController::message() const {
    if (is_quitting_ && exporter_.is_busy()) return {{ui::Message::Quitting, exporter_.progress()}};
    if (session().messages().error())
        return {{ui::Message::Error, session().messages().error()->what(), !session().prepared()}};
    if (session().workspace().document().has_clash())
        return {{ui::Message::Clash, lines(session().workspace().document().clashes())}};
    if (shows_offers_ && !unsaved_work_.offers().empty())
        return {{.kind = ui::Message::Offer,
                 .offers = names_of(unsaved_work_.offers(), [](const UnsavedWorkStore::Offer& offer) {
                     return offer.label() + (offer.trouble.empty() ? "" : "\nNot restored: " + offer.trouble);
                 })}};
    if (!session().messages().warnings().empty())
        return {{ui::Message::Warning, lines(session().messages().warnings())}};
    if (is_blank_)
        return {{ui::Message::Warning,
                 "Every pixel is transparent or NaN. Arithmetic on a colour changes its alpha too; "
                 "keep_alpha() puts that back."}};
    if (!session().messages().on(MessageLog::Topic::File).empty())
        return {{ui::Message::Note, lines(session().messages().on(MessageLog::Topic::File))}};
    if (!notices_.empty()) return {{ui::Message::Notice, lines(notices_)}};
    return std::nullopt;
}

bool PanelController::cancel_slow_frame() {
    bool is_any_slow = false;
    for (DeviceSession* device_session : sessions_.all()) {
        if (device_session->player.running_ms() < slow_frame_ms &&
            !(device_session->player.running_ms() > 0 &&
              device_session->player.costs().picture + device_session->player.costs().step >
                  2 * slow_frame_ms))
            continue;
        device_session->player.cancel();
        is_any_slow = true;
    }
    if (is_any_slow) sessions_.set_paused(true);
    return is_any_slow;
}

void PanelController::close_message() {
    auto shown = message();
    if (shown && shown->kind == ui::Message::Clash) shown.reset();  // it stays until it is answered
    if (!shown && since_ready_.ms() > slow_frame_ms) session().cancel_measuring();
    if (!shown && (instruments_.cancel() || cancel_slow_frame())) return;
    if (!shown && !exporter_.is_busy() && show_controller_.show() != nullptr) return show_controller_.end();
    if (!shown) return exporter_.cancel();
    report_new_messages();  // it may have come since the last frame, and would then leave no trace
    switch (shown->kind) {
        case ui::Message::Error: return session().messages().set_error({});
        case ui::Message::Offer: shows_offers_ = false; return;
        case ui::Message::Warning: is_blank_ = false; return session().messages().dismiss_warnings();
        case ui::Message::Note: return session().messages().set(MessageLog::Topic::File, {});
        case ui::Message::Notice: return notices_.clear();
        case ui::Message::Clash: return;
        case ui::Message::Quitting:
            if (player().is_done()) player().count_down(std::nullopt);
            is_quitting_ = false;
    }
}

std::string PanelController::activity() const {
    if (exporter_.is_busy()) return exporter_.progress() + (is_quitting_ ? "" : ". Esc cancels");
    if (const double ms = player().running_ms(); ms > 1000)
        return fmt::format(
            fmt::runtime(player().is_cancelling() ? "Waiting for a launch to end: {:.0f} s"
                                                  : "This frame has run for {:.0f} s. Esc cancels"),
            ms / 1000);
    if (const Show* show = show_controller_.show(); show != nullptr && !show->awaited().empty())
        return fmt::format("Preparing {}…", show->awaited());
    if (holds_frames()) return "Measuring, with the picture held. Esc cancels";
    if (sessions_.is_switching()) return "Moving to the other device…";
    if (since_ready_.ms() > noticeable_ms) return session().is_loading() ? "Reading…" : "Building kernels…";
    if (since_news_.ms() < news_lasts_ms && !news_.empty()) return news_;
    const auto measured = session().share_measured();
    return measured ? fmt::format("Measuring the range over every frame: {:.0f}%", 100 * *measured) : "";
}

void PanelController::perform(const ui::Actions& actions) {
    for (const ui::Action& action : actions) {
        try {
            perform(action);
        } catch (const std::exception& error) {
            session().messages().set_error(as_error(error));
        }
    }
}

void PanelController::perform(const ui::Action& action) {
    std::visit(
        Overloaded{
            [&](const ui::OpenPipeline& open) { session().workspace().open_pipeline(open.name); },
            [&](const ui::ChooseVariant& variant) { session().workspace().choose_variant(variant.name); },
            [&](const ui::ChooseStage& stage) { session().workspace().choose_stage(stage.name); },
            [&](const ui::RunAs& wanted) { session().workspace().recut(wanted.variant); },
            [&](const ui::Measure& wanted) { instruments_.measure(wanted); },
            [&](const ui::SaveFigures& wanted) {
                instruments_.save(wanted);
                show_news("Saved " + wanted.path);
            },
            [&](ui::ChooseDevice device) { sessions_.switch_to(device.index); },
            [&](ui::RaceWith race) { sessions_.race(race.device); },
            [&](ui::SetTarget target) { governors_.set_target(target.fps); },
            [&](const Edit& edit) {
                session().workspace().with_document([&](Document& document) { document.edit(edit); });
            },
            [&](const ui::Seek& seek) { player().seek(seek.frame); },
            [&](const ui::Export& wanted) { exporter_.begin(wanted); },
            [&](const ui::Save& wanted) { save(wanted.path); },
            [&](const ui::AnswerOffer& answer) {
                answer.restores ? unsaved_work_.restore(session(), answer.only)
                                : unsaved_work_.discard(answer.only);
            },
            [&](ui::SimpleAction signal) { obey(signal); }},
        action);
}

void PanelController::apply(const ui::PanelLayout::Outcome& outcome) {
    session().workspace().set_look(outcome.look);
    perform(outcome.actions);
    // While a slider moves, the device's time goes to the picture.
    if (!outcome.in_gesture || !session().is_preparing())
        session().inspect(outcome.query, player().frame_inputs(), !player().is_paused());
    instruments_.follow(outcome.open_instrument, !outcome.in_gesture && show_controller_.show() == nullptr);

    is_dragging_ = outcome.in_gesture;
    if (is_dragging_) return;
    session().workspace().end_gesture();
    unsaved_work_.keep(session());
}

void PanelController::obey(ui::SimpleAction signal) {
    switch (signal) {
        case ui::SimpleAction::TogglePause: return sessions_.set_paused(!player().is_paused());
        case ui::SimpleAction::Step: return sessions_.step();
        case ui::SimpleAction::Restart: return sessions_.restart();
        case ui::SimpleAction::ToggleShow:
            return show_controller_.show() != nullptr ? show_controller_.end() : show_controller_.start();
        case ui::SimpleAction::LeaveShow: return cancel_slow_frame() ? void() : show_controller_.end();
        case ui::SimpleAction::NextDemo: return show_controller_.move_by(1);
        case ui::SimpleAction::PreviousDemo: return show_controller_.move_by(-1);
        case ui::SimpleAction::Blackout:
            if (ShowWindow* show_window = show_controller_.show_window()) show_window->toggle_blackout();
            return;
        case ui::SimpleAction::TogglePanelWindow: return show_controller_.toggle_main_window();
        case ui::SimpleAction::Undo: return session().workspace().with_document(&Document::undo);
        case ui::SimpleAction::Redo: return session().workspace().with_document(&Document::redo);
        case ui::SimpleAction::Reload: return session().workspace().with_document(&Document::reload);
        case ui::SimpleAction::TakeSnapshot: return session().take_snapshot();
        case ui::SimpleAction::CloseMessage: return close_message();
        case ui::SimpleAction::KeepMine: return settle(MergeSide::Mine);
        case ui::SimpleAction::KeepNew: return settle(MergeSide::Theirs);
        case ui::SimpleAction::Quit: return quit();
        case ui::SimpleAction::QuitNow: return exporter_.cancel();
    }
}

void PanelController::settle(MergeSide winner) {
    session().workspace().with_document([&](Document& document) { document.settle(winner); });
}

void PanelController::save(const std::string& path) {
    session().workspace().with_document([&](Document& document) {
        show_news(document.save(path) ? "Saved " + path : "Not saved: choose which edits to keep first");
    });
}

void PanelController::report_messages() {
    const auto& error = session().messages().error();
    if (error && options_.sessions.frame_limit && !session().prepared() && options_.playlist.empty() &&
        !exporter_.is_busy())
        throw Error(*error);
    report_new_messages();
}

void PanelController::report_new_messages() {
    Strings current = session().messages().warnings();
    std::ranges::copy(session().workspace().document().clashes(), std::back_inserter(current));
    if (const auto& error = session().messages().error()) current.emplace_back(error->what());
    for (const std::string& line : current)
        if (std::ranges::count(reported_, line) == 0) options_.on_message(line);
    reported_ = current;
}

void PanelController::close() {
    unsaved_work_.keep(session());
}

}  // namespace cleave
