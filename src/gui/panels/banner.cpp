#include "gui/panels/panels.hpp"
#include "gui/widgets/widgets.hpp"

namespace cleave::ui {
namespace {

/// Two buttons at the right of the line. Returns whether the first was pressed, if either was.
std::optional<bool> either_or(std::string_view first, std::string_view second, bool suggests_first) {
    const float width = std::max({px(72), text_width(first) + px(20), text_width(second) + px(20)});
    go_right(2 * width + px(4));
    const bool is_first = chip(first, suggests_first, width);
    ImGui::SameLine(0, px(4));
    return chip(second, false, width) || is_first ? std::optional(is_first) : std::nullopt;
}

void offer_rows(const Strings& offers, Actions& actions) {
    const bool is_alone = offers.size() == 1;
    if (const auto restores =
            either_or(is_alone ? "Restore" : "Restore all", is_alone ? "Discard" : "Discard all", true))
        actions.emplace_back(AnswerOffer{*restores});
    if (is_alone) return wrapped_text(offers[0]);
    for (std::size_t i = 0; i < offers.size(); ++i) {
        const UseId id(std::to_string(i));
        const std::string_view offer = offers[i], label = offer.substr(0, offer.find('\n'));
        ImGui::AlignTextToFramePadding();
        text(shortened(label, ImGui::GetContentRegionAvail().x - px(160)));
        if (const auto restores = either_or("Restore", "Discard", false))
            actions.emplace_back(AnswerOffer{*restores, i});
        if (label != offer) wrapped_text(offer.substr(label.size() + 1), colour::warning);
    }
}

}  // namespace

void banner(const Message& message, Actions& actions) {
    constexpr std::array titles{"That did not work",
                                "It runs, but look at this",
                                "There is unsaved work from last time",
                                "About the file",
                                "A GPU is not being used",
                                "Your edits clash with newer changes",
                                "Quitting when the export is done"};
    const bool is_plain =
        message.kind == Message::Offer || message.kind == Message::Note || message.kind == Message::Quitting;
    {
        const UseFace bold(Face::Bold);
        ImGui::AlignTextToFramePadding();
        text(titles.at(message.kind), message.kind == Message::Error ? colour::error
                                      : is_plain                     ? colour::text
                                                                     : colour::warning);
    }
    if (message.has_stopped) {
        ImGui::SameLine(0, px(12));
        text("F5 tries again", colour::dim);
    }
    if (message.kind == Message::Offer) return offer_rows(message.offers, actions);
    if (message.kind == Message::Clash) {
        if (const auto is_mine = either_or("Keep mine", "Keep new", false))
            actions.emplace_back(*is_mine ? SimpleAction::KeepMine : SimpleAction::KeepNew);
    } else if (message.kind == Message::Quitting) {
        if (const auto quits = either_or("Quit now", "Stay", false))
            actions.emplace_back(*quits ? SimpleAction::QuitNow : SimpleAction::CloseMessage);
    } else if (const auto copies = either_or("Copy", "Close", false)) {
        if (*copies)
            ImGui::SetClipboardText(message.text.c_str());
        else
            actions.emplace_back(SimpleAction::CloseMessage);
    }
    wrapped_text(message.text);
}

}  // namespace cleave::ui
