#include "app/workbench.hpp"

#include <algorithm>

#include "core/error.hpp"
#include "core/overloaded.hpp"

namespace cleave {
namespace {

constexpr double timings_refresh_ms = 250, noticeable_ms = 150, news_lasts_ms = 3000;

std::string lines(const Names& names) {
    return fmt::format("{}", fmt::join(names, "\n"));
}

}  // namespace

Workbench::Workbench(const Options& options, const Catalogue& catalogue, const Connection& connection,
                     Session& session, Player& player, Names notices)
    : options_(options),
      catalogue_(catalogue),
      connection_(connection),
      session_(session),
      player_(player),
      exporter_(catalogue, connection.executor->device(), session, player, !options.no_trial),
      notices_(std::move(notices)) {
    if (!options.frames) offer_ = recovery_.emplace(Recovery::usual_folder()).offer();
}

void Workbench::refresh() {
    if (const auto written = exporter_.take_finished()) announce(*written);
    const Timings& timings = player_.timings();
    if (since_timings_.ms() > timings_refresh_ms || timings.frame_ms.values().size() < 4 ||
        player_.is_done() || player_.is_paused()) {
        readable_timings_ = timings;
        since_timings_ = {};
    }
    if (!session_.is_preparing()) since_ready_ = {};

    // New code of the user's is looked at once, since an empty checkerboard explains nothing.
    if (player_.shown() == nullptr) return;
    std::string code;
    for (const Launch& launch : player_.shown()->run.plan().launches)
        code += launch.origin.empty() ? "" : launch.source;
    if (std::exchange(users_code_, code) == code && !(is_blank_ && since_blank_.ms() > timings_refresh_ms))
        return;
    is_blank_ = !code.empty() && connection_.presenter->front()->is_transparent();
    since_blank_ = {};
}

ui::State Workbench::state(double budget_ms) const {
    const Request& request = session_.request();
    const Document& document = session_.document();
    const Device& device = connection_.executor->device();
    const Prepared* shown = session_.lacks_input() ? nullptr : player_.shown();
    const Names& stages = session_.stages();
    return {
        .catalogue = catalogue_,
        .pipelines = session_.pipelines(),
        .pipeline = document.pipeline(),
        .chain = request.chain,
        .input_count = session_.inputs().size(),
        .variant = request.chain.variant(request.variant).name,
        .stages = stages,
        .stage = stages.empty() ? "" : stages[find_name(stages, request.stage).value_or(stages.size() - 1)],
        .modified = document.is_modified(),
        .can_undo = document.can_undo(),
        .can_redo = document.can_redo(),
        .graph = shown != nullptr ? &shown->graph : nullptr,
        .plan = shown != nullptr ? &shown->run.plan() : nullptr,
        .contrast = shown != nullptr ? shown->view : std::nullopt,
        .look = request.look.value(),
        .findings = session_.findings(),
        .timings = readable_timings_,
        .frame_history = player_.timings().frame_ms,
        .budget_ms = budget_ms,
        .device = fmt::format("{}  {}", device.type == "cpu" ? "CPU" : "GPU", device.name),
        .interop = fmt::format("{}: {}", connection_.shared ? "Shared texture" : "Copied to the texture",
                               connection_.reason),
        .activity = activity(),
        .message = message(),
        .empty = session_.lacks_input() ? fmt::format("Drop {} picture here, or start cleave with -i FILE",
                                                      request.inputs.empty() ? "a" : "another")
                 : shown == nullptr && session_.error().empty() ? "Building kernels…"
                                                                : "",
        .paused = player_.is_paused(),
        .reel = reel()};
}

std::optional<ui::Reel> Workbench::reel() const {
    const Playback* video = player_.playback();
    if (video == nullptr || video->footage().is_live()) return std::nullopt;
    const int frame = static_cast<int>(player_.moment().frame);
    return ui::Reel{frame, video->footage().frames, video->footage().timing.seconds_at(frame),
                    video->seconds()};
}

void Workbench::announce(const std::string& saved) {
    saved_ = saved;
    since_saved_ = {};
}

std::string Workbench::title() const {
    const Request& request = session_.request();
    return fmt::format("{}{}{} - cleave", session_.document().is_modified() ? "*" : "", request.chain.name,
                       request.inputs.empty() ? "" : " - " + request.inputs[0].name);
}

std::optional<ui::Message> Workbench::message() const {
    if (!session_.error().empty()) return {{ui::Message::Error, session_.error()}};
    if (!offer_.empty()) return {{ui::Message::Offer, fmt::format("Changes to {}", fmt::join(offer_, ", "))}};
    if (!session_.warnings().empty()) return {{ui::Message::Warning, lines(session_.warnings())}};
    if (is_blank_)
        return {{ui::Message::Warning,
                 "Every pixel is transparent or NaN. Arithmetic on a colour changes its alpha too; "
                 "keep_alpha() puts that back."}};
    if (!session_.notes().empty()) return {{ui::Message::Note, lines(session_.notes())}};
    if (!notices_.empty()) return {{ui::Message::Notice, lines(notices_)}};
    return std::nullopt;
}

void Workbench::close_message() {
    const auto shown = message();
    if (!shown) return exporter_.cancel();
    switch (shown->kind) {
        case ui::Message::Error: return session_.dismiss_error();
        case ui::Message::Offer: return offer_.clear();
        case ui::Message::Warning: is_blank_ = false; return session_.dismiss_warnings();
        case ui::Message::Note: return session_.dismiss_notes();
        case ui::Message::Notice: return notices_.clear();
    }
}

std::string Workbench::activity() const {
    if (!exporter_.progress().empty()) return exporter_.progress();
    if (const double ms = player_.running_ms(); ms > 2000)
        return fmt::format("This frame has run for {:.0f} s", ms / 1000);
    if (since_ready_.ms() > noticeable_ms) return session_.is_loading() ? "Reading…" : "Building kernels…";
    return !saved_.empty() && since_saved_.ms() < news_lasts_ms ? "Saved " + saved_ : "";
}

void Workbench::apply(const ui::Interface::Outcome& outcome) {
    session_.set_look(outcome.look);
    for (const ui::Action& action : outcome.actions)
        std::visit(
            Overloaded{[&](const ui::OpenPipeline& open) { session_.open_pipeline(open.name); },
                       [&](const ui::ChooseVariant& variant) { session_.choose_variant(variant.name); },
                       [&](const ui::ChooseStage& stage) { session_.choose_stage(stage.name); },
                       [&](const Edit& edit) {
                           session_.with_document([&](Document& document) { document.edit(edit); });
                       },
                       [&](const ui::Seek& seek) { player_.seek(seek.frame); },
                       [&](const ui::Export& wanted) { exporter_.begin(wanted); },
                       [&](const ui::Save& wanted) { save(wanted.path); },
                       [&](ui::Signal signal) { obey(signal); }},
            action);
    session_.set_bounds(outcome.picture_area.size);
    // While a slider moves, the device's time goes to the picture.
    if (!outcome.in_gesture || !session_.is_preparing())
        session_.inspect(outcome.query, player_.moment(), !player_.is_paused());

    has_unkept_work_ = has_unkept_work_ || !outcome.actions.empty();
    if (outcome.in_gesture) return;
    session_.end_gesture();
    if (std::exchange(has_unkept_work_, false) && recovery_) recovery_->keep(session_);
}

void Workbench::obey(ui::Signal signal) {
    switch (signal) {
        case ui::Signal::TogglePause: return player_.toggle_pause();
        case ui::Signal::Undo: return session_.with_document(&Document::undo);
        case ui::Signal::Redo: return session_.with_document(&Document::redo);
        case ui::Signal::Reload: return session_.with_document(&Document::reload);
        case ui::Signal::TakeSnapshot: return session_.take_snapshot();
        case ui::Signal::CloseMessage: return close_message();
        case ui::Signal::RestoreWork: recovery_.value().restore(session_); return offer_.clear();
        case ui::Signal::DiscardWork: recovery_.value().discard(); return offer_.clear();
        case ui::Signal::Quit: quit_ = true;
    }
}

void Workbench::save(const std::string& path) {
    session_.with_document([&](Document& document) {
        document.save(path);
        announce(path);
    });
}

void Workbench::report() {
    const std::string& error = session_.error();
    if (!error.empty() && options_.frames && !session_.prepared()) throw Error("{}", error);
    Names current = session_.warnings();
    if (!error.empty()) current.push_back(error);
    for (const std::string& line : current)
        if (std::ranges::count(reported_, line) == 0) fmt::print(stderr, "{}\n", line);
    reported_ = current;
}

void Workbench::close() {
    if (recovery_) recovery_->keep_at_exit(session_);
}

}  // namespace cleave
