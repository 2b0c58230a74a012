#include "gui/explore/explore.hpp"

#include <array>
#include <string_view>

#include "gui/explore/graph/graph_tab.hpp"
#include "gui/explore/tabs/tabs.hpp"
#include "gui/widgets/widgets.hpp"

namespace cleave::ui {
namespace {

struct DrawerTab {
    ExploreState::Tab tab;
    std::string_view label, help;
};

constexpr auto drawer_tabs = std::to_array<DrawerTab>({
    {ExploreState::Tab::Graph, "Graph", "Click a stage to show it, or drag between two dots to wire them"},
    {ExploreState::Tab::Sheet, "Sheet", "Click a picture to take its values"},
    {ExploreState::Tab::Snapshots, "Snapshots", "Keep the current values as a preset of the chain"},
    {ExploreState::Tab::Profile, "Profile", "Drag on the picture to see the values along a line"},
});

void drawer_tab_row(const PanelContent& content, ExploreState& state) {
    const bool is_narrow = ImGui::GetContentRegionAvail().x < px(440);
    const float margins = px(is_narrow ? 8 : 16);
    for (const DrawerTab& each : drawer_tabs) {
        const float width = text_width(each.label) + margins;
        if (&each != drawer_tabs.data()) same_line_if_fits(width, px(4));
        if (chip(each.label, state.tab == each.tab, width)) {
            state.tab = each.tab;
            state.shows_settings = false;
        }
        if (state.tab != each.tab) tooltip(each.help);
    }
    const auto button = [&](std::string_view label) {
        same_line_if_fits(text_width(label) + margins, margins);
        return chip(label, false, text_width(label) + margins);
    };
    if (state.tab == ExploreState::Tab::Graph) {
        if (button("+ Add")) begin_adding_after_shown_stage(content, state);
        tooltip("Search for a stage, and put it after the one that is shown");
        if (!is_narrow) {
            same_line_if_fits(px(76), px(4));
            if (chip("Compact", !state.graph.shows_pictures, px(76))) {
                state.graph.shows_pictures = !state.graph.shows_pictures;
                state.graph.revealed.clear();
            }
            tooltip("Leave out the pictures, to see more of a large chain");
        }
    } else if (state.tab != ExploreState::Tab::Profile && !content.paused && content.plan != nullptr &&
               (content.plan->is_animated() || content.position)) {
        if (button("Update")) ++state.refreshes;
        tooltip("The pictures show one moment. This takes the current one.");
    }
    const std::string_view help = drawer_tabs.at(static_cast<std::size_t>(state.tab)).help;
    const float right = ImGui::GetCursorScreenPos().x + ImGui::GetContentRegionAvail().x;
    if (ImGui::GetItemRectMax().x + px(16) + text_width(help) <= right)
        draw_text({right - text_width(help), ImGui::GetItemRectMin().y + ImGui::GetStyle().FramePadding.y},
                  help, colour::dim);
}

}  // namespace

void explore_drawer(const PanelContent& content, LayoutState& layout, ViewSettings& /*view_settings*/,
                    Actions& actions) {
    ExploreState& state = layout.explore;
    if (state.pipeline != content.pipeline) state = {state.shown, state.tab, state.height, content.pipeline};
    state.wishes.clear();
    const ImVec2 corner = ImGui::GetWindowPos();
    const float bottom = corner.y + ImGui::GetWindowHeight();
    ImGui::GetWindowDrawList()->AddRectFilled({corner.x, bottom - px(1)},
                                              {corner.x + ImGui::GetWindowWidth(), bottom}, colour::border);
    drawer_tab_row(content, state);
    if (state.tab == ExploreState::Tab::Graph) return graph_tab(content, state, actions);

    ImGui::Spacing();
    const ScopedId id(drawer_tabs.at(static_cast<std::size_t>(state.tab)).label);
    if (content.plan == nullptr) return text("Nothing is running.", colour::dim);
    if (state.tab == ExploreState::Tab::Sheet) sheet_tab(content, state, layout.viewport, actions);
    if (state.tab == ExploreState::Tab::Snapshots) snapshots_tab(content, state, actions);
    if (state.tab == ExploreState::Tab::Profile) profile_tab(content, state);
}

bool explore_on_picture(const PanelContent& content, LayoutState& layout,
                        std::optional<Rect> /*hovered_pixel*/) {
    if (layout.explore.tab != ExploreState::Tab::Profile) return false;
    profile_on_picture(content, layout.explore.profile, layout.viewport.place());
    return true;
}

}  // namespace cleave::ui
