#include <algorithm>
#include <array>
#include <optional>
#include <string>
#include <string_view>

#include "gui/panels/panels.hpp"
#include "gui/widgets/widgets.hpp"

namespace cleave::ui {
namespace {

/// Draws two buttons at the right of the line. Returns true if the first was pressed, false if the second
/// was, and otherwise nothing.
std::optional<bool> two_buttons(std::string_view first, std::string_view second, bool suggests_first) {
    const float width = std::max({px(72), text_width(first) + px(20), text_width(second) + px(20)});
    // In a narrow banner, the buttons get a line of their own.
    if (ImGui::GetItemRectSize().x + 2 * width + px(12) < ImGui::GetContentRegionAvail().x)
        align_right(2 * width + px(4));
    const bool is_first = chip(first, suggests_first, width);
    ImGui::SameLine(0, px(4));
    return chip(second, false, width) || is_first ? std::optional(is_first) : std::nullopt;
}

void offer_rows(const Strings& offers, Actions& actions) {
    const bool is_alone = offers.size() == 1;
    if (const auto restores =
            two_buttons(is_alone ? "Restore" : "Restore all", is_alone ? "Discard" : "Discard all", true))
        actions.emplace_back(AnswerRestoreOffer{*restores});
    if (is_alone) return wrapped_text(offers[0]);
    for (std::size_t i = 0; i < offers.size(); ++i) {
        const ScopedId id(std::to_string(i));
        const std::string_view offer = offers[i], label = offer.substr(0, offer.find('\n'));
        ImGui::AlignTextToFramePadding();
        text(shortened(label, ImGui::GetContentRegionAvail().x - px(160)));
        if (const auto restores = two_buttons("Restore", "Discard", false))
            actions.emplace_back(AnswerRestoreOffer{*restores, i});
        if (label != offer) wrapped_text(offer.substr(label.size() + 1), colour::warning);
    }
}

}  // namespace

void banner(const BannerMessage& message, Actions& actions) {
    // The titles are in the order of BannerMessage::Kind.
    constexpr std::array titles{"That did not work",
                                "It runs, but look at this",
                                "It runs here, but a model of a GPU finds a fault",
                                "There is unsaved work from last time",
                                "About the file",
                                "A GPU is not being used",
                                "Your edits clash with newer changes",
                                "Quitting when the export is done"};
    const bool is_plain = message.kind == BannerMessage::RestoreOffer ||
                          message.kind == BannerMessage::FileNote || message.kind == BannerMessage::Quitting;
    {
        const ScopedFont bold(FontFace::Bold);
        ImGui::AlignTextToFramePadding();
        text(titles.at(message.kind), message.kind == BannerMessage::Error ? colour::error
                                      : is_plain                           ? colour::text
                                                                           : colour::warning);
    }
    if (message.has_stopped) {
        ImGui::SameLine(0, px(12));
        text("F5 tries again", colour::dim);
    }
    if (message.kind == BannerMessage::RestoreOffer) return offer_rows(message.offers, actions);
    if (message.kind == BannerMessage::Clash) {
        if (const auto is_mine = two_buttons("Keep mine", "Keep new", false))
            actions.emplace_back(*is_mine ? SimpleAction::KeepMine : SimpleAction::KeepNew);
    } else if (message.kind == BannerMessage::Quitting) {
        if (const auto quits = two_buttons("Quit now", "Stay", false))
            actions.emplace_back(*quits ? SimpleAction::QuitNow : SimpleAction::CloseMessage);
    } else if (const auto copies = two_buttons("Copy", "Close", false)) {
        if (*copies)
            ImGui::SetClipboardText(message.text.c_str());
        else
            actions.emplace_back(SimpleAction::CloseMessage);
    }
    wrapped_text(message.text);
    if (message.before_blow_up && chip("Go back to step " + std::to_string(*message.before_blow_up), true))
        actions.emplace_back(GoBack{*message.before_blow_up});
}

}  // namespace cleave::ui
