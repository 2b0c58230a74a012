#include <filesystem>

#include "gui/panels/panels.hpp"
#include "gui/shortcuts.hpp"
#include "gui/widgets/widgets.hpp"

namespace cleave::ui {
namespace {

void demo_menu(const State& state, Actions& actions) {
    if (!ImGui::BeginPopup("demos")) return;
    const auto item = [](const std::string& label, bool chosen) { return menu_item(label, chosen, px(168)); };
    for (const std::string& demo : state.catalogue.demo_names())
        if (item(demo, demo == state.pipeline)) actions.emplace_back(OpenPipeline{demo});
    ImGui::Separator();
    if (item(state.is_showing ? "End the show  (F11)" : "Full-screen show  (F11)", false))
        actions.emplace_back(SimpleAction::ToggleShow);
    if (state.is_showing && item("Black out  (B)", state.is_black))
        actions.emplace_back(SimpleAction::Blackout);
    ImGui::EndPopup();
}

void title_row(const State& state, Layout& layout, Actions& actions) {
    const float top = ImGui::GetCursorPosY(), pause_width = px(64), help_width = px(28);
    const float buttons = 3 * pause_width + help_width + px(12);
    {
        const UseFace title(Face::Title);
        text(text_width("cleave") + px(6) + buttons < ImGui::GetContentRegionAvail().x ? "cleave" : "");
    }
    go_right(buttons);
    ImGui::SetCursorPosY(top + px(2));
    lesson_menu(state, layout, pause_width, actions);
    ImGui::SameLine(0, px(4));
    ImGui::SetCursorPosY(top + px(2));
    if (chip(state.is_black ? "Black" : "Demos", state.is_showing, pause_width)) ImGui::OpenPopup("demos");
    tooltip(hint(Command::NextDemo) + "\n" + hint(Command::Show));
    demo_menu(state, actions);
    ImGui::SameLine(0, px(4));
    ImGui::SetCursorPosY(top + px(2));
    if (chip(state.paused ? "Play" : "Pause", state.paused, pause_width))
        actions.emplace_back(SimpleAction::TogglePause);
    tooltip(hint(Command::Pause));
    ImGui::SameLine(0, px(4));
    ImGui::SetCursorPosY(top + px(2));
    if (chip("?", layout.help_shown, help_width)) layout.help_shown = !layout.help_shown;
    tooltip(hint(Command::Help));
    ImGui::SetCursorPosY(top + px(32));
}

}  // namespace

void pipeline_panel(const State& state, Layout& layout, Actions& actions) {
    title_row(state, layout, actions);
    {
        const UseId id("pipeline");
        row_label("Pipeline", state.chain.about + "\n" + hint(Command::NextPipeline));
        const Strings labels = names_of(state.pipelines, [](const std::string& path) {
            return std::filesystem::path(path).filename().string();
        });
        if (const auto picked = switcher(labels, find_name(state.pipelines, state.pipeline).value_or(0)))
            actions.emplace_back(OpenPipeline{state.pipelines[*picked]});
    }
    simulation_panel(state, actions);
    // A demo needs the room.
    if (state.chain.variants.size() == 1 && (state.simulation || state.chain.has_adaptive_quality())) return;
    variant_row(state, actions);
}

void variant_row(const State& state, Actions& actions) {
    const UseId id("variant");
    row_label("Variant", state.chain.variant(state.variant).about + "\n" + hint(Command::NextVariant));
    const Strings variants = names_of(state.chain.variants, &Variant::name);
    if (const auto picked = switcher(variants, find_name(variants, state.variant).value_or(0)))
        actions.emplace_back(ChooseVariant{variants[*picked]});
}

}  // namespace cleave::ui
