#include <filesystem>
#include <string>

#include "gui/panels/panels.hpp"
#include "gui/shortcuts.hpp"
#include "gui/widgets/widgets.hpp"

namespace cleave::ui {
namespace {

void demo_menu(const PanelContent& content, Actions& actions) {
    if (!ImGui::BeginPopup("demos")) return;
    const auto item = [](const std::string& label, bool chosen) { return menu_item(label, chosen, px(168)); };
    for (const std::string& demo : content.catalogue.demo_names())
        if (item(demo, demo == content.pipeline)) actions.emplace_back(OpenPipeline{demo});
    ImGui::Separator();
    if (item(content.is_showing ? "End the show  (F11)" : "Full-screen show  (F11)", false))
        actions.emplace_back(SimpleAction::ToggleShow);
    if (content.is_showing && item("Black out  (B)", content.is_black))
        actions.emplace_back(SimpleAction::Blackout);
    ImGui::EndPopup();
}

void title_row(const PanelContent& content, LayoutState& layout, Actions& actions) {
    const float top = ImGui::GetCursorPosY(), pause_width = px(64), help_width = px(28);
    const float buttons = 3 * pause_width + help_width + px(12);
    {
        const ScopedFont title(FontFace::Title);
        text(text_width("cleave") + px(6) + buttons < ImGui::GetContentRegionAvail().x ? "cleave" : "");
    }
    align_right(buttons);
    ImGui::SetCursorPosY(top + px(2));
    lesson_menu(content, layout, pause_width, actions);
    ImGui::SameLine(0, px(4));
    ImGui::SetCursorPosY(top + px(2));
    if (chip(content.is_black ? "Black" : "Demos", content.is_showing, pause_width))
        ImGui::OpenPopup("demos");
    tooltip(hint(KeyCommand::NextDemo) + "\n" + hint(KeyCommand::Show));
    demo_menu(content, actions);
    ImGui::SameLine(0, px(4));
    ImGui::SetCursorPosY(top + px(2));
    if (chip(content.paused ? "Play" : "Pause", content.paused, pause_width))
        actions.emplace_back(SimpleAction::TogglePause);
    tooltip(hint(KeyCommand::Pause));
    ImGui::SameLine(0, px(4));
    ImGui::SetCursorPosY(top + px(2));
    if (chip("?", layout.help_shown, help_width)) layout.help_shown = !layout.help_shown;
    tooltip(hint(KeyCommand::Help));
    ImGui::SetCursorPosY(top + px(32));
}

}  // namespace

void pipeline_panel(const PanelContent& content, LayoutState& layout, Actions& actions) {
    title_row(content, layout, actions);
    {
        const ScopedId id("pipeline");
        row_label("Pipeline", content.chain.about + "\n" + hint(KeyCommand::NextPipeline));
        const Strings labels = strings_of(content.pipelines, [](const std::string& path) {
            return std::filesystem::path(path).filename().string();
        });
        if (const auto picked = switcher(labels, find_name(content.pipelines, content.pipeline).value_or(0)))
            actions.emplace_back(OpenPipeline{content.pipelines[*picked]});
    }
    simulation_panel(content, layout, actions);
    // A demo with one variant leaves this row out, because its other controls need the space.
    if (content.chain.variants.size() == 1 && (content.simulation || content.chain.has_adaptive_quality()))
        return;
    variant_row(content, actions);
}

void variant_row(const PanelContent& content, Actions& actions) {
    const ScopedId id("variant");
    row_label("Variant", content.chain.variant(content.variant).about + "\n" + hint(KeyCommand::NextVariant));
    const Strings variants = strings_of(content.chain.variants, &Variant::name);
    if (const auto picked = switcher(variants, find_name(variants, content.variant).value_or(0)))
        actions.emplace_back(ChooseVariant{variants[*picked]});
}

}  // namespace cleave::ui
