#include "gui/banner_controller.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <iterator>
#include <utility>

#include "player/player_status.hpp"

namespace cleave {
namespace {

constexpr double blank_recheck_ms = 250;

std::string joined_lines(const Strings& texts) {
    return fmt::format("{}", fmt::join(texts, "\n"));
}

}  // namespace

BannerController::BannerController(const ViewerOptions& options, SessionSet& sessions, CodeController& code,
                                   ModelController& model, const UnsavedWorkStore& unsaved_work)
    : options_(options),
      sessions_(sessions),
      code_(code),
      model_(model),
      unsaved_work_(unsaved_work),
      gpu_notes_(unused_gpu_notes(sessions.devices())),
      shows_offers_(!options.sessions.frame_limit) {}

void BannerController::refresh() {
    // Check whether the user's new code drew only transparent pixels, because an empty checkerboard explains
    // nothing. While it does, check again a few times a second.
    if (player().shown() == nullptr) return;
    const auto code = player().shown()->run.plan().users_code();
    if (std::exchange(users_code_, code) == code && !(is_blank_ && since_blank_.ms() > blank_recheck_ms))
        return;
    is_blank_ = code && sessions_.active().connection.presenter->front()->is_transparent();
    since_blank_ = {};
}

std::optional<ui::BannerMessage> BannerController::message() const {
    if (code_.save_error()) return {{ui::BannerMessage::Error, code_.save_error()->what()}};
    if (const auto& error = session().messages().error()) {
        // A trial knows only that a kernel crashed, while the model may know the line.
        const Strings faults = model_.warnings();
        const std::string more = faults.empty() ? "" : "\nOn a model of a GPU:\n" + joined_lines(faults);
        return {{ui::BannerMessage::Error, error->what() + more, !session().prepared()}};
    }
    if (session().workspace().document().has_conflict())
        return {{ui::BannerMessage::Clash, joined_lines(session().workspace().document().conflicts())}};
    if (shows_offers_ && !unsaved_work_.offers().empty())
        return {{.kind = ui::BannerMessage::RestoreOffer,
                 .offers = strings_of(unsaved_work_.offers(), [](const UnsavedWorkStore::Offer& offer) {
                     return offer.label() +
                            (offer.restore_error.empty() ? "" : "\nNot restored: " + offer.restore_error);
                 })}};
    if (!model_.warnings().empty()) return {{ui::BannerMessage::Fault, joined_lines(model_.warnings())}};
    if (!session().messages().warnings().empty()) {
        const auto progress = simulation_progress_of(player());
        return {{.kind = ui::BannerMessage::Warning,
                 .text = joined_lines(session().messages().warnings()),
                 .before_blow_up = progress ? progress->before_blow_up : std::nullopt}};
    }
    if (is_blank_)
        return {{ui::BannerMessage::Warning,
                 "Every pixel is transparent or NaN. Arithmetic on a colour changes its alpha too; "
                 "keep_alpha() puts that back."}};
    if (!session().messages().on(MessageLog::Topic::File).empty())
        return {
            {ui::BannerMessage::FileNote, joined_lines(session().messages().on(MessageLog::Topic::File))}};
    if (!gpu_notes_.empty()) return {{ui::BannerMessage::UnusedGpu, joined_lines(gpu_notes_)}};
    return std::nullopt;
}

void BannerController::close(const ui::BannerMessage& shown) {
    report_new_messages();  // The message may be newer than the last frame, and would then never be reported.
    switch (shown.kind) {
        case ui::BannerMessage::Error:
            if (code_.save_error()) return code_.dismiss_save_error();
            session().messages().set_error({});
            return model_.dismiss_warnings();
        case ui::BannerMessage::Fault: return model_.dismiss_warnings();
        case ui::BannerMessage::RestoreOffer: shows_offers_ = false; return;
        case ui::BannerMessage::Warning: is_blank_ = false; return session().messages().dismiss_warnings();
        case ui::BannerMessage::FileNote: return session().messages().set(MessageLog::Topic::File, {});
        case ui::BannerMessage::UnusedGpu: return gpu_notes_.clear();
        case ui::BannerMessage::Clash:
        case ui::BannerMessage::Quitting: return;
    }
}

void BannerController::report_new_messages() {
    Strings current = session().messages().warnings();
    std::ranges::copy(session().workspace().document().conflicts(), std::back_inserter(current));
    std::ranges::copy(model_.warnings(), std::back_inserter(current));
    if (const auto& error = session().messages().error()) current.emplace_back(error->what());
    if (code_.save_error()) current.emplace_back(code_.save_error()->what());
    for (const std::string& line : current)
        if (std::ranges::count(reported_, line) == 0) options_.on_message(line);
    reported_ = current;
}

}  // namespace cleave
