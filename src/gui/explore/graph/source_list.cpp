#include <fmt/format.h>

#include <algorithm>

#include "chain/differences.hpp"
#include "gui/explore/drawer_widgets.hpp"
#include "gui/explore/graph/graph_view.hpp"
#include "gui/widgets/numbers.hpp"
#include "gui/widgets/widgets.hpp"

namespace cleave::ui {
namespace {

constexpr const char* sources_pop_up = "sources";

/// Returns every picture of the chain, apart from the reader's own.
Strings pictures_for(const Chain& chain, std::size_t input_count, const StageUse& reader) {
    Strings pictures;
    for (std::size_t i = 0; i < input_count; ++i) pictures.push_back(input_name(i));
    for (const StageUse& use : chain.stages) {
        if (&use == &reader) continue;
        pictures.push_back(use.name);
        for (const std::string& result : use.other_results())
            pictures.push_back(PictureSource{use.name, result}.text());
    }
    return pictures;
}

bool source_row(const std::string& label, bool is_chosen) {
    const ScopedId id(label);
    const ImVec2 corner = ImGui::GetCursorScreenPos();
    const float width = ImGui::GetContentRegionAvail().x - px(8);
    const bool is_picked = ImGui::Selectable("##source", is_chosen);
    if (ImGui::IsItemVisible()) draw_text({corner.x + px(4), corner.y}, first_line(label, width));
    return is_picked;
}

void source_rows(const PanelContent& content, GraphState& state, const StageUse& use, std::size_t slot,
                 Actions& actions) {
    const bool is_connected = slot < use.inputs.size();
    PictureSource now = is_connected ? use.source_of(slot) : PictureSource{};
    const int frames_back = std::exchange(now.frames_back, 0);
    const auto wire_to = [&](const std::string& picture, int frames) {
        return edit::Rewire{use.name, slot, PictureSource{picture, "", frames}.text()};
    };
    bool is_done = false;
    {
        const float below = 3 * ImGui::GetTextLineHeightWithSpacing() +
                            (is_connected ? ImGui::GetFrameHeightWithSpacing() : 0);
        const Region list("pictures", {0, std::max(px(24), ImGui::GetContentRegionAvail().y - below)});
        if (slot >= use.stage->required_inputs() && slot + 1 >= use.inputs.size() &&
            source_row("its default", !is_connected)) {
            if (is_connected) actions.emplace_back(edit::Disconnect{use.name});
            is_done = true;
        }
        for (const std::string& picture : pictures_for(content.chain, state.layout.input_count, use)) {
            const bool is_picked = source_row(picture, picture == now.text());
            if (picture == now.text() && ImGui::IsWindowAppearing()) {
                ImGui::SetItemDefaultFocus();
                ImGui::SetScrollHereY();
            }
            const bool is_pointed =
                ImGui::IsItemHovered() || (ImGui::IsItemFocused() && ImGui::GetIO().NavVisible);
            if (!is_picked && !is_pointed) continue;
            if (!why_no_wire(content, state, wire_to(picture, frames_back)).empty() || !is_picked) continue;
            actions.emplace_back(wire_to(picture, frames_back));
            is_done = true;
        }
    }
    if (is_connected) {
        row_label("frames ago", "0 reads this frame, and 1 the frame before");
        if (const auto frames = drag(frames_back, 8, {0, max_frames_back}, true))
            if (const edit::Rewire wire = wire_to(now.text(), static_cast<int>(*frames));
                why_no_wire(content, state, wire).empty())
                actions.emplace_back(wire);
    }
    if (!state.why_not.empty()) wrapped_text("This wire cannot work: " + state.why_not, colour::error);
    if (is_done) ImGui::CloseCurrentPopup();
}

}  // namespace

void open_source_list(GraphState& state, const PortClick& click) {
    state.listed = click.end;
    state.list_corner = {click.at.x, click.at.y};
    state.tried_wire = state.why_not = "";
    ImGui::OpenPopup(sources_pop_up);
}

void source_list(const PanelContent& content, GraphState& state, Actions& actions) {
    if (!ImGui::IsPopupOpen(sources_pop_up)) return;
    place_pop_up(state.list_corner, {px(340), px(280)});
    if (!ImGui::BeginPopup(sources_pop_up, ImGuiWindowFlags_NoMove)) return;
    const StageUse* use = stage_named(content.chain, state.listed.box);
    const std::size_t slot = state.listed.slot.value_or(0);
    if (use == nullptr || slot > use->inputs.size() || slot >= use->stage->inputs.size()) {
        ImGui::CloseCurrentPopup();
    } else {
        text(first_line(fmt::format("What {} reads as '{}'", use->name, use->stage->inputs[slot]),
                        ImGui::GetContentRegionAvail().x),
             colour::dim);
        source_rows(content, state, *use, slot, actions);
    }
    ImGui::EndPopup();
}

}  // namespace cleave::ui
