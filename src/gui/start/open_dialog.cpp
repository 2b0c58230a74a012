#include <algorithm>

#include "gui/start/dialog_frame.hpp"
#include "gui/start/start.hpp"
#include "gui/widgets/line_field.hpp"

namespace cleave::ui {
namespace {

namespace fs = std::filesystem;
using Rows = std::vector<const FolderListing::Entry*>;

fs::path typed_path(const OpenDialog& dialog) {
    return dialog.folder / expand_home(dialog.typed.text());
}

/// Returns the entries whose names hold what has been typed. Those that start with it come first.
Rows rows_of(OpenDialog& dialog) {
    const fs::path typed = typed_path(dialog);
    if (dialog.listing.folder != typed.parent_path()) dialog.listing = list_folder(typed.parent_path());
    const std::string part = lower_case(typed.filename().string());
    Rows starting, holding;
    for (const FolderListing::Entry& entry : dialog.listing.entries) {
        if (entry.name.starts_with('.') && !part.starts_with('.')) continue;
        const std::size_t at = part.empty() ? 0 : lower_case(entry.name).find(part);
        if (at != std::string::npos) (at == 0 ? starting : holding).push_back(&entry);
    }
    starting.insert(starting.end(), holding.begin(), holding.end());
    return starting;
}

void enter_folder(OpenDialog& dialog, const fs::path& folder) {
    const fs::path normal = fs::absolute(folder).lexically_normal();
    dialog = {normal.has_filename() ? normal : normal.parent_path()};
}

void open_path(const fs::path& path, LayoutState& layout, Actions& actions) {
    if (std::error_code ignored; fs::is_directory(path, ignored))
        return enter_folder(*layout.open_dialog, path);
    actions.emplace_back(OpenFile{path.string()});
    layout.last_folder = path.parent_path();
    layout.open_dialog.reset();
}

/// Opens what has been typed if that exists, and otherwise the selected row.
void confirm(LayoutState& layout, Actions& actions) {
    OpenDialog& dialog = *layout.open_dialog;
    const Rows rows = rows_of(dialog);
    std::error_code ignored;
    if (!dialog.selected && !dialog.typed.text().empty() && fs::exists(typed_path(dialog), ignored))
        open_path(typed_path(dialog), layout, actions);
    else if (dialog.selected.value_or(0) < rows.size())
        open_path(dialog.listing.folder / rows[dialog.selected.value_or(0)]->name, layout, actions);
    else
        dialog.problem = "There is no " + typed_path(dialog).string();
}

void complete_name(OpenDialog& dialog) {
    const Rows rows = rows_of(dialog);
    if (dialog.selected.value_or(0) >= rows.size()) return;
    const FolderListing::Entry& entry = *rows[dialog.selected.value_or(0)];
    const std::string& typed = dialog.typed.text();
    dialog.typed.set_text(typed.substr(0, typed.rfind('/') + 1) + entry.name + (entry.is_folder ? "/" : ""));
    dialog.typed.move_to(typed.size());
    dialog.selected.reset();
}

void place_buttons(const PanelContent& content, OpenDialog& dialog) {
    bold("Open");
    std::error_code ignored;
    std::vector<std::pair<std::string, fs::path>> places{{"Up", dialog.listing.folder / ".."},
                                                         {"Home", expand_home("~/")}};
    if (fs::is_directory(expand_home("~/Pictures"), ignored))
        places.emplace_back("Pictures", expand_home("~/Pictures"));
    places.emplace_back("Working folder", fs::current_path(ignored));
    if (!content.recent_files.empty())
        places.emplace_back("Last used", fs::path(content.recent_files[0]).parent_path());
    for (const auto& [label, folder] : places) {
        ImGui::SameLine(0, px(label == "Up" ? 16 : 4));
        if (chip(label, false) && !folder.empty()) enter_folder(dialog, folder);
    }
}

/// Draws the rows that are in view. Returns whether one was double-clicked.
bool entry_rows(OpenDialog& dialog, const Rows& rows) {
    const float height = ImGui::GetFrameHeightWithSpacing(),
                selected = height * static_cast<float>(dialog.selected.value_or(0));
    if (std::exchange(dialog.follows_selection, false))
        ImGui::SetScrollY(
            std::min(selected, std::max(ImGui::GetScrollY(), selected + height - ImGui::GetWindowHeight())));
    if (rows.empty())
        text(dialog.typed.text().empty() ? "This folder is empty." : "No name here has that in it.",
             colour::dim);
    bool opens = false;
    ImGuiListClipper clipper;
    for (clipper.Begin(static_cast<int>(rows.size()), height); clipper.Step();) {
        for (auto i = static_cast<std::size_t>(clipper.DisplayStart);
             i < static_cast<std::size_t>(clipper.DisplayEnd); ++i) {
            const ScopedId id(rows[i]->name);
            ImGui::InvisibleButton("entry", {ImGui::GetContentRegionAvail().x, ImGui::GetFrameHeight()});
            if (ImGui::IsItemActivated()) {
                opens = dialog.selected == i && ImGui::IsMouseDoubleClicked(ImGuiMouseButton_Left);
                dialog.selected = i;
            }
            const ImVec2 low = ImGui::GetItemRectMin(), high = ImGui::GetItemRectMax();
            if (const bool is_selected = i == dialog.selected.value_or(0);
                is_selected || ImGui::IsItemHovered())
                ImGui::GetWindowDrawList()->AddRectFilled(
                    low, high, is_selected ? colour::accent_faint : colour::field, px(4));
            const ScopedFont face(rows[i]->is_folder ? FontFace::Bold : FontFace::Sans);
            draw_text({low.x + px(8), low.y + px(2)},
                      shortened(rows[i]->name + (rows[i]->is_folder ? "/" : ""), high.x - low.x - px(16)));
        }
    }
    return opens;
}

}  // namespace

void begin_open(const PanelContent& content, LayoutState& layout) {
    const fs::path beside = folder_for_new_files(content.pipeline);
    enter_folder(layout.open_dialog.emplace(), layout.last_folder.value_or(beside.empty() ? "." : beside));
}

void handle_open_key(const Key& key, LayoutState& layout, Actions& actions) {
    OpenDialog& dialog = *layout.open_dialog;
    dialog.problem.clear();
    dialog.follows_selection = true;
    if (key.name == "Escape") return layout.open_dialog.reset();
    if (key.name == "Enter") return confirm(layout, actions);
    if (key.name == "Tab") return complete_name(dialog);
    if (key.name == "Alt+Up" || (key.name == "Backspace" && dialog.typed.text().empty() && !key.is_repeat))
        return enter_folder(dialog, dialog.folder.parent_path());
    if (is_in_word_list(key.name, "Up Down PageUp PageDown")) {
        const std::size_t step = key.name.starts_with("Page") ? 10 : 1, row = dialog.selected.value_or(0),
                          last = std::max<std::size_t>(1, rows_of(dialog).size()) - 1;
        dialog.selected = key.name.ends_with("Up") ? row - std::min(row, step) : std::min(last, row + step);
    } else if (edit_line(dialog.typed, key)) {
        dialog.selected.reset();
    }
}

void open_dialog(const PanelContent& content, LayoutState& layout, Actions& actions) {
    OpenDialog& dialog = *layout.open_dialog;
    const DialogFrame frame("open", {640, 520});
    ImGui::AlignTextToFramePadding();
    place_buttons(content, dialog);
    line_field(dialog.typed, "Type a path, or a part of a name", ImGui::GetContentRegionAvail().x, true);
    const Rows rows = rows_of(dialog);
    text(shortened(dialog.listing.folder.lexically_normal().string(), ImGui::GetContentRegionAvail().x),
         colour::dim);
    ImGui::Separator();
    ImGui::BeginChild("entries", {0, -ImGui::GetFrameHeightWithSpacing() - px(6)});
    bool opens = entry_rows(dialog, rows);
    ImGui::EndChild();
    ImGui::Separator();

    const float button = px(72);
    const std::string& problem = dialog.problem.empty() ? dialog.listing.problem : dialog.problem;
    ImGui::AlignTextToFramePadding();
    text(shortened(problem.empty() ? "A picture, a table, a video, a kernel or a chain" : problem,
                   ImGui::GetContentRegionAvail().x - 2 * button - px(12)),
         problem.empty() ? colour::dim : colour::warning);
    tooltip(problem);
    align_right(2 * button + px(4));
    opens = chip("Open", true, button) || opens;
    ImGui::SameLine(0, px(4));
    if (chip("Cancel", false, button))
        layout.open_dialog.reset();
    else if (opens)
        confirm(layout, actions);
}

}  // namespace cleave::ui
