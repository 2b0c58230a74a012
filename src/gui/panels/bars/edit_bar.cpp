#include "gui/explore/stage_search.hpp"
#include "gui/panels/panels.hpp"
#include "gui/shortcuts.hpp"
#include "gui/widgets/widgets.hpp"

namespace cleave::ui {

void edit_bar(const PanelContent& content, LayoutState& layout, Actions& actions) {
    const float button = px(52), quiet = px(44), top = ImGui::GetCursorPosY(),
                lower = top + ImGui::GetStyle().FramePadding.y;
    if (chip("+ Add stage", false, px(100)))
        open_stage_search(content, layout.explore.search, ImGui::GetItemRectMin());
    if (const auto picked =
            stage_search(layout.explore.search, "The new stage goes at the end of the chain."))
        actions.emplace_back(edit::Add{*picked});
    const float right = ImGui::GetWindowContentRegionMax().x;
    ImGui::SetCursorPos({right - button - 2 * quiet - px(4), lower});
    if (quiet_button("Undo", quiet, hint(KeyCommand::Undo), content.can_undo))
        actions.emplace_back(SimpleAction::Undo);
    ImGui::SetCursorPos({right - button - quiet - px(4), lower});
    if (quiet_button("Redo", quiet, hint(KeyCommand::Redo), content.can_redo))
        actions.emplace_back(SimpleAction::Redo);
    ImGui::SetCursorPos({right - button, top});
    if (chip("Save", content.modified, button)) save_chain(content, layout, actions, false);
    tooltip(hint(KeyCommand::Save) + "\n" + hint(KeyCommand::SaveAs));
}

}  // namespace cleave::ui
