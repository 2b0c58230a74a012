#include "gui/panel_controller.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>
#include <variant>

#include "core/error.hpp"
#include "core/overloaded.hpp"
#include "engine/checkpoint/checkpoint_file.hpp"
#include "platform/user_folders.hpp"
#include "player/player_status.hpp"
#include "render/replaced_input.hpp"

namespace cleave {
namespace {

constexpr double timings_refresh_ms = 250, noticeable_ms = 150, status_timeout_ms = 3000, slow_frame_ms = 400;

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
      explorer_(catalogue, sessions),
      code_(catalogue, sessions),
      lessons_(catalogue, sessions.pool()),
      model_(catalogue, sessions),
      recent_files_(state_folder() / "recent"),
      banner_(options, sessions, code_, model_, unsaved_work_) {}

void PanelController::collect_export() {
    try {
        if (const auto written = exporter_.take_finished()) show_status("Saved " + *written);
    } catch (const std::exception& error) {
        if (player().is_done()) throw;
        is_quitting_ = false;  // Stay open, so that the user sees the error and can try again.
        session().messages().set_error(as_error(error));
    }
}

// A script's run, and a show's items, are not files that the user has opened.
void PanelController::note_recent_files() {
    if (options_.sessions.frame_limit || show_controller_.show() != nullptr) return;
    Strings open = strings_of(session().workspace().inputs(), &Input::name);
    if (const Document& document = session().workspace().document();
        !suffix_of(document.pipeline()).empty() && !document.is_modified())
        open.push_back(document.pipeline());
    for (const std::string& path : open)
        if (std::ranges::count(noted_files_, path) == 0) recent_files_.add(path);
    noted_files_ = open;
}

// A script's run, and a show's items, are not a learner's progress.
void PanelController::refresh_lessons() {
    const Document& document = session().workspace().document();
    lessons_.refresh(session().workspace().request().chain);
    if (options_.sessions.frame_limit || show_controller_.show() != nullptr) return;
    lessons_.note_activity(document.pipeline(), document.chain(),
                           instruments_.instrument_results().race_results.has_value());
}

void PanelController::refresh_model() {
    using enum ModelController::Load;
    const bool is_presenting =
        show_controller_.show() != nullptr || exporter_.is_busy() || sessions_.second_device() != nullptr;
    model_.refresh(instruments_.is_timing() ? Timing : is_presenting ? Presenting : Usual);
}

void PanelController::refresh() {
    code_.refresh();
    if (!is_dragging_) unsaved_work_.keep_while_editing(session());
    note_recent_files();
    collect_export();
    instruments_.refresh();
    explorer_.refresh();
    refresh_lessons();
    model_.collect();
    refresh_model();
    const Timings& timings = player().timings();
    if (since_timings_.ms() > timings_refresh_ms || timings.frame_ms.values().size() < 4 ||
        player().is_done() || player().is_paused()) {
        readable_timings_ = timings;
        readable_load_ = device_load_of(player());
        readable_race_ = device_race_of(sessions_);
        since_timings_ = {};
    }
    if (readable_race_.has_value() != (sessions_.second_device() != nullptr))
        readable_race_ = device_race_of(sessions_);
    if (!session().is_preparing()) since_ready_ = {};
    banner_.refresh();
}

ui::PanelContent PanelController::content(double budget_ms) const {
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
        .contrast = shown != nullptr ? shown->displayed_contrast() : std::nullopt,
        .view_settings = request.view_settings.value(),
        .inspection = session().inspection(),
        .instrument_results = instruments_.instrument_results(),
        .explore_results = explorer_.results(),
        .model_results = model_.results(),
        .code = code_.content(),
        .lessons = lessons_.content(),
        .recent_files = recent_files_.paths(),
        .timings = readable_timings_,
        .frame_history = player().timings().frame_ms,
        .probe_history = player().probe_history(),
        .budget_ms = budget_ms,
        .device = label_of(device),
        .interop = fmt::format("{}: {}", connection.shared ? "Shared texture" : "Copied to the texture",
                               connection.reason),
        .activity = activity(),
        .message = message(),
        .placeholder = shown == nullptr ? why_no_picture() : "",
        .paused = player().is_paused(),
        .position = position(),
        .load = readable_load_,
        .simulation = simulation_progress_of(player()),
        .governor_status = governor_status,
        .fills = request.is_governed(),
        .devices = strings_of(sessions_.devices(), label_of),
        .device_index = device.index,
        .race = readable_race_,
        .is_showing = show_window != nullptr,
        .is_black = show_window != nullptr && show_window->is_black()};
}

std::string PanelController::why_no_picture() const {
    if (!awaited_.empty()) return fmt::format("Reading {}…", awaited_);
    if (session().workspace().lacks_input())
        return fmt::format("Drop {} picture here, or open one with Ctrl+O",
                           session().workspace().request().inputs.empty() ? "a" : "another");
    if (session().messages().error()) return "";  // The banner shows the reason.
    if (session().prepared()) return "No frame has finished yet";
    return session().is_preparing() ? "Building kernels…" : "Nothing is running. F5 tries again";
}

std::optional<ui::PlaybackPosition> PanelController::position() const {
    const Playback* video = player().playback();
    if (video == nullptr || video->frame_source().is_live()) return std::nullopt;
    const int frame = static_cast<int>(player().position());
    return ui::PlaybackPosition{frame, video->frame_source().frames,
                                video->frame_source().timing.seconds_at(frame), video->seconds()};
}

void PanelController::show_status(const std::string& status) {
    status_ = status;
    since_status_ = {};
}

std::string PanelController::title() const {
    const Request& request = session().workspace().request();
    return fmt::format("{}{}{} - cleave", session().workspace().document().is_modified() ? "*" : "",
                       request.chain.name, request.inputs.empty() ? "" : " - " + request.inputs[0].name);
}

std::optional<ui::BannerMessage> PanelController::message() const {
    if (is_quitting_ && exporter_.is_busy()) return {{ui::BannerMessage::Quitting, exporter_.progress()}};
    return banner_.message();
}

bool PanelController::cancel_slow_frame() {
    bool is_any_slow = false;
    for (DeviceSession* each : sessions_.all()) {
        if (each->player.running_ms() < slow_frame_ms &&
            !(each->player.running_ms() > 0 &&
              each->player.costs().picture + each->player.costs().step > 2 * slow_frame_ms))
            continue;
        each->player.cancel();
        is_any_slow = true;
    }
    if (is_any_slow) sessions_.set_paused(true);
    return is_any_slow;
}

void PanelController::close_message() {
    const auto shown = message();
    if (shown && shown->kind == ui::BannerMessage::Quitting) {
        if (player().is_done()) player().set_frame_limit(std::nullopt);
        is_quitting_ = false;
        return;
    }
    // A clash stays on screen until the user answers it.
    if (shown && shown->kind != ui::BannerMessage::Clash) return banner_.close(*shown);
    if (since_ready_.ms() > slow_frame_ms) session().cancel_measuring();
    if (instruments_.cancel() || cancel_slow_frame()) return;
    if (!exporter_.is_busy() && show_controller_.show() != nullptr) return show_controller_.end();
    exporter_.cancel();
}

std::string PanelController::activity() const {
    if (exporter_.is_busy()) return exporter_.progress() + (is_quitting_ ? "" : ". Esc cancels");
    if (const double ms = player().running_ms(); ms > 1000)
        return fmt::format(
            fmt::runtime(player().is_cancelling() ? "Waiting for a launch to end: {:.0f} s"
                                                  : "This frame has run for {:.0f} s. Esc cancels"),
            ms / 1000);
    if (const Show* show = show_controller_.show(); show != nullptr && !show->pending_item_name().empty())
        return fmt::format("Preparing {}…", show->pending_item_name());
    if (is_device_reserved()) return "Measuring, with the picture held. Esc cancels";
    if (sessions_.is_switching()) return "Moving to the other device…";
    if (since_ready_.ms() > noticeable_ms) return session().is_loading() ? "Reading…" : "Building kernels…";
    if (since_status_.ms() < status_timeout_ms && !status_.empty()) return status_;
    const auto measured = session().fraction_measured();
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
            [&](const ui::OpenPipeline& open) {
                session().workspace().open_pipeline(open.name);
                if (open.uses_test_card) session().workspace().use_test_card();
            },
            [&](const ui::OpenFile& open) {
                if (!catalogue_.knows(open.path)) session().workspace().choose_pipeline_for_next_input();
                session().open_file(open.path);
            },
            [&](const ui::OpenCamera& open) {
                session().workspace().choose_pipeline_for_next_input();
                session().open_input([name = open.name] { return camera_input(name); });
            },
            [&](const ui::CodeAction& wanted) { show_status(code_.perform(wanted)); },
            [&](const ui::Predict& wanted) { lessons_.perform(wanted); },
            [&](const ui::ResetProgress& wanted) { lessons_.perform(wanted); },
            [&](const ui::ChooseVariant& variant) { session().workspace().choose_variant(variant.name); },
            [&](const ui::ChooseStage& stage) { session().workspace().choose_stage(stage.name); },
            [&](const ui::UseCustomVariant& wanted) {
                session().workspace().use_custom_variant(wanted.variant);
            },
            [&](const ui::Measure& wanted) { instruments_.measure(wanted); },
            [&](const ui::SaveMeasurements& wanted) {
                instruments_.save(wanted);
                show_status("Saved " + wanted.path);
            },
            [&](ui::ChooseDevice device) { sessions_.switch_to(device.index); },
            [&](ui::RaceWith race) { sessions_.race(race.device); },
            [&](ui::SetTargetFps target) { governors_.set_target(target.fps); },
            [&](const Edit& edit) {
                session().workspace().with_document([&](Document& document) { document.edit(edit); });
            },
            [&](const ui::Seek& seek) { player().seek(seek.frame); },
            [&](const ui::Export& wanted) { exporter_.begin(wanted); },
            [&](const ui::SaveChain& wanted) { save(wanted.path); },
            [&](const ui::SaveCheckpoint& wanted) { save_checkpoint(wanted.path); },
            [&](const ui::ResetState& reset) { sessions_.reset_state(reset.name); },
            [&](ui::GoBack back) { sessions_.go_back(back.steps); },
            [&](const ui::AnswerRestoreOffer& answer) {
                answer.restores ? unsaved_work_.restore(session(), answer.only)
                                : unsaved_work_.discard(answer.only);
                if (answer.restores) code_.show_unsaved_text();
            },
            [&](ui::SimpleAction simple) { perform_simple(simple); }},
        action);
}

void PanelController::apply(const ui::UiResult& result) {
    session().workspace().set_view_settings(result.view_settings);
    perform(result.actions);
    code_.apply(result.code);
    // While a slider moves, skip inspection so that the device is free to update the picture.
    if (!result.is_dragging || !session().is_preparing())
        session().inspect(result.query, player().frame_inputs(), !player().is_paused());
    instruments_.start_due_measurements(result.open_instrument,
                                        !result.is_dragging && show_controller_.show() == nullptr);
    explorer_.want(result.explore, result.gallery, result.is_dragging);
    model_.want(result.model);
    refresh_model();

    is_dragging_ = result.is_dragging;
    if (is_dragging_) return;
    session().workspace().end_gesture();
    unsaved_work_.keep_while_editing(session());
}

void PanelController::perform_simple(ui::SimpleAction action) {
    switch (action) {
        case ui::SimpleAction::TogglePause: return sessions_.set_paused(!player().is_paused());
        case ui::SimpleAction::Step: return sessions_.step();
        case ui::SimpleAction::Restart: return sessions_.restart();
        case ui::SimpleAction::ToggleShow:
            return show_controller_.show() != nullptr ? show_controller_.end() : show_controller_.start();
        case ui::SimpleAction::CancelOrEndShow: return cancel_slow_frame() ? void() : show_controller_.end();
        case ui::SimpleAction::NextDemo: return show_controller_.move_by(1);
        case ui::SimpleAction::PreviousDemo: return show_controller_.move_by(-1);
        case ui::SimpleAction::Blackout:
            if (ShowWindow* show_window = show_controller_.show_window()) show_window->toggle_blackout();
            return;
        case ui::SimpleAction::ToggleShowCharts:
            if (ShowWindow* show_window = show_controller_.show_window()) show_window->toggle_charts();
            return;
        case ui::SimpleAction::TogglePanelWindow: return show_controller_.toggle_main_window();
        case ui::SimpleAction::Undo: return session().workspace().with_document(&Document::undo);
        case ui::SimpleAction::Redo: return session().workspace().with_document(&Document::redo);
        case ui::SimpleAction::Reload: return session().workspace().with_document(&Document::reload);
        case ui::SimpleAction::TakeSnapshot: return session().take_snapshot();
        case ui::SimpleAction::CloseMessage: return close_message();
        case ui::SimpleAction::KeepMine: return resolve_clash(MergeSide::Mine);
        case ui::SimpleAction::KeepNew: return resolve_clash(MergeSide::Theirs);
        case ui::SimpleAction::Quit: return quit();
        case ui::SimpleAction::QuitNow: return exporter_.cancel();
    }
}

void PanelController::resolve_clash(MergeSide winner) {
    session().workspace().with_document([&](Document& document) { document.resolve_conflicts(winner); });
}

void PanelController::save(const std::string& path) {
    using enum CodeController::Saving;
    if (!code_.save_all(path == session().workspace().document().pipeline() ? CodeAndChains : Code)) return;
    session().workspace().with_document([&](Document& document) {
        show_status(document.save(path) ? "Saved " + path : "Not saved: choose which edits to keep first");
    });
}

void PanelController::save_checkpoint(const std::string& path) {
    if (const auto replaced = replaced_input({path}, session().workspace().request()))
        throw Error("the checkpoint would replace the input {}; give it another name", *replaced);
    const Checkpoint checkpoint = player().checkpoint(*sessions_.active().connection.executor);
    write_checkpoint(path, checkpoint);
    show_status(fmt::format("Saved {} at step {}", path, checkpoint.steps));
}

void PanelController::report_messages() {
    const auto& error = session().messages().error();
    if (error && options_.sessions.frame_limit && !session().prepared() && options_.playlist.empty() &&
        !exporter_.is_busy())
        throw Error(*error);
    banner_.report_new_messages();
}

void PanelController::close() {
    unsaved_work_.keep(session());
}

}  // namespace cleave
