#include <algorithm>
#include <cfloat>
#include <filesystem>
#include <string>

#include "core/rounding.hpp"
#include "gui/panels/panels.hpp"
#include "gui/shortcuts.hpp"
#include "gui/widgets/widgets.hpp"

namespace cleave::ui {
namespace {

namespace fs = std::filesystem;

Strings kernels_beside(const std::string& pipeline) {
    const fs::path folder = fs::path(pipeline).parent_path();
    Strings kernels;
    std::error_code failure;
    for (fs::directory_iterator entry(folder.empty() ? "." : folder, failure), end; entry != end;
         entry.increment(failure))
        if (lower_case(entry->path().extension().string()) == ".cl")
            kernels.push_back((folder / entry->path().filename()).string());
    std::ranges::sort(kernels);
    return kernels;
}

bool menu_entry(const std::string& label) {
    const ScopedId id(label);
    const ImVec2 corner = ImGui::GetCursorScreenPos();
    const bool picked = ImGui::Selectable("##entry", false, 0, {std::max(px(96), text_width(label)), 0});
    ImGui::GetWindowDrawList()->AddText(corner, colour::text, label.c_str());
    return picked;
}

void stage_menu(const PanelContent& content, const LayoutState& layout, Actions& actions) {
    constexpr std::size_t rows = 12;
    ImGui::SetNextWindowPos(ImGui::GetItemRectMin(), ImGuiCond_Appearing, {0, 1});
    ImGui::SetNextWindowSizeConstraints({0, 0}, {FLT_MAX, ImGui::GetItemRectMin().y});
    if (!ImGui::BeginPopup("stages")) return;
    for (const std::string& path : layout.user_kernels)
        if (menu_entry(fs::path(path).filename().string())) actions.emplace_back(edit::Add{path});
    if (!layout.user_kernels.empty()) ImGui::Separator();

    const Strings& names = content.catalogue.stage_names();
    const std::size_t columns = ceil_div(names.size(), rows);
    if (ImGui::BeginTable("built in", static_cast<int>(columns), ImGuiTableFlags_SizingFixedSame)) {
        for (std::size_t cell = 0; cell < columns * std::min(rows, names.size()); ++cell) {
            ImGui::TableNextColumn();
            const std::size_t index = cell % columns * rows + cell / columns;
            if (index >= names.size()) continue;

            if (menu_entry(names[index])) actions.emplace_back(edit::Add{names[index]});

            if (ImGui::IsItemHovered()) tooltip(content.catalogue.stage(names[index])->about);
        }
        ImGui::EndTable();
    }
    ImGui::EndPopup();
}

}  // namespace

void edit_bar(const PanelContent& content, LayoutState& layout, Actions& actions) {
    const float button = px(52), quiet = px(44), top = ImGui::GetCursorPosY(),
                lower = top + ImGui::GetStyle().FramePadding.y;
    if (chip("+ Add stage", false, px(100))) {
        layout.user_kernels = kernels_beside(content.pipeline);
        ImGui::OpenPopup("stages");
    }
    stage_menu(content, layout, actions);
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
