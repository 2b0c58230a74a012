#include "gui/explore/stage_search.hpp"

#include <algorithm>

#include "gui/explore/drawer_widgets.hpp"
#include "gui/widgets/widgets.hpp"

namespace cleave::ui {
namespace {

constexpr const char* search_pop_up = "stage search";

int count_arrow_key(ImGuiInputTextCallbackData* data) {
    *static_cast<int*>(data->UserData) += data->EventKey == ImGuiKey_UpArrow ? -1 : 1;
    return 0;
}

bool offer_row(const StageOffer& offer, bool is_highlighted) {
    const ScopedId id(offer.reference);
    const ImVec2 corner = ImGui::GetCursorScreenPos();
    const float width = ImGui::GetContentRegionAvail().x - px(8), line = ImGui::GetTextLineHeight();
    const bool is_picked = ImGui::Selectable("##offer", is_highlighted, 0, {0, 2 * line + px(2)});
    if (!ImGui::IsItemVisible()) return is_picked;
    const std::string about = first_line(offer.about, width);
    if (about != offer.about) tooltip(offer.about);
    draw_text({corner.x + px(4), corner.y + line}, about, colour::dim);
    const ScopedFont face(FontFace::Bold);
    draw_text({corner.x + px(4), corner.y}, first_line(offer.name, width));
    return is_picked;
}

}  // namespace

void open_stage_search(const PanelContent& content, StageSearch& search, ImVec2 corner) {
    search = {.offers = stage_offers(content.catalogue, content.pipeline), .corner = {corner.x, corner.y}};
    ImGui::OpenPopup(search_pop_up);
}

// The field is at the bottom, next to the button that opened the list. It is declared first, so that the list
// follows each key at once.
std::optional<std::string> stage_search(StageSearch& search, const std::string& purpose) {
    if (!ImGui::IsPopupOpen(search_pop_up)) return std::nullopt;
    place_pop_up(search.corner, {px(480), px(328)});
    if (!ImGui::BeginPopup(search_pop_up, ImGuiWindowFlags_NoScrollbar | ImGuiWindowFlags_NoMove))
        return std::nullopt;
    const ImVec2 top = ImGui::GetCursorPos(), space = ImGui::GetContentRegionAvail();
    const float footer = ImGui::GetFrameHeight() + ImGui::GetTextLineHeightWithSpacing();
    ImGui::SetCursorPosY(top.y + space.y - footer);
    text(first_line(purpose, space.x), colour::dim);
    const bool is_new = ImGui::IsWindowAppearing();
    if (is_new) ImGui::SetKeyboardFocusHere();
    ImGui::SetNextItemWidth(space.x);
    const std::string before = search.query;
    int moves = 0;
    const bool is_entered =
        hinted_field(search.query, "Search by name, or by what it does", count_arrow_key, &moves);
    if (ImGui::IsItemDeactivated() && was_key_pressed(ImGuiKey_Escape)) ImGui::CloseCurrentPopup();

    const std::vector<std::size_t> matches = matching_offers(search.offers, search.query);
    const bool is_changed = is_new || before != search.query;
    const int last = std::max(0, static_cast<int>(matches.size()) - 1);
    search.highlighted = is_changed ? 0 : std::clamp(static_cast<int>(search.highlighted) + moves, 0, last);
    if (is_entered && matches.empty()) ImGui::SetKeyboardFocusHere(-1);

    std::optional<std::string> picked;
    ImGui::SetCursorPos(top);
    {
        const Region list("offers", {0, std::max(1.0f, space.y - footer - px(4))});
        if (matches.empty()) wrapped_text("No stage has all of those words.", colour::dim);
        for (std::size_t i = 0; i < matches.size(); ++i) {
            const StageOffer& offer = search.offers[matches[i]];
            const bool is_highlighted = i == search.highlighted;
            if (offer_row(offer, is_highlighted) || (is_highlighted && is_entered)) picked = offer.reference;
            if (is_highlighted && (is_changed || moves != 0)) ImGui::SetScrollHereY();
        }
    }
    if (picked) ImGui::CloseCurrentPopup();
    ImGui::EndPopup();
    return picked;
}

}  // namespace cleave::ui
