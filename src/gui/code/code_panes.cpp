#include <algorithm>
#include <filesystem>

#include "gui/code/open_tab.hpp"
#include "gui/shortcuts.hpp"
#include "gui/widgets/widgets.hpp"

// This file arranges the editor: the tabs and bars on top, the text, and the console.
namespace cleave::ui {
namespace {

std::string tab_label(const CodeContent& code, const ChainFile& tab) {
    const auto file = code.files.by_key().find(tab.key);
    const bool is_modified = file != code.files.by_key().end() && file->second.is_modified();
    return std::filesystem::path(tab.path).filename().string() + (is_modified ? " •" : "");
}

ImU32 tab_mark(const PanelContent& content, const ChainFile& tab) {
    for (const Diagnostic& problem : content.code.typed_problems)
        if (problem.severity == Diagnostic::Severity::Error && problem.location &&
            problem.location->file == tab.key)
            return colour::error;
    for (const StageUse& use : content.chain.stages)
        if (use.stage->path == tab.path) return stage_colour(content, use.name);
    return 0;
}

void tab_row(const PanelContent& content, LayoutState& layout, Actions& actions) {
    const std::vector<ChainFile>& tabs = content.code.tabs;
    const Strings labels =
        strings_of(tabs, [&](const ChainFile& tab) { return tab_label(content.code, tab); });
    const std::size_t current = std::ranges::find(tabs, layout.code.current, &ChainFile::key) - tabs.begin();
    const float gap = px(4), buttons = px(52) + gap + px(28),
                available = ImGui::GetContentRegionAvail().x - buttons - 2 * gap;
    float needed = 0;
    for (const std::string& label : labels) needed += text_width(label) + px(16) + gap;
    std::optional<std::size_t> picked;
    if (needed > available || tabs.empty()) {
        ImGui::SetNextItemWidth(available);
        picked = drop_down(labels, current);
    }
    for (std::size_t i = 0; i < tabs.size() && needed <= available; ++i) {
        const ScopedId id(tabs[i].key);
        if (i > 0) ImGui::SameLine(0, gap);
        if (chip(labels[i], i == current, 0, tab_mark(content, tabs[i]))) picked = i;
        tooltip((tabs[i].path.starts_with(built_in_prefix) ? "Built in" : tabs[i].key) + "\n" +
                hint(KeyCommand::NextFile));
    }
    if (picked) {
        layout.code.current = tabs[*picked].key;
        focus_code(layout);
    }
    align_right(buttons);
    if (chip("Save", current < labels.size() && labels[current].ends_with("•"), px(52)) &&
        current < tabs.size())
        actions.emplace_back(SaveCode{tabs[current].key});
    tooltip("Ctrl+S: save this file");
    ImGui::SameLine(0, gap);
    if (chip("×", false, px(28))) layout.code.shown = false;
    tooltip(hint(KeyCommand::CloseCode));
    ImGui::Dummy({});
}

/// Draws a question with two answers. Returns true if the first was given, and false if the second was.
std::optional<bool> question(const std::string& words, std::string_view first, std::string_view second) {
    wrapped_text(words, colour::warning);
    const bool is_first = chip(first, false);
    ImGui::SameLine(0, px(4));
    return chip(second, false) || is_first ? std::optional(is_first) : std::nullopt;
}

void file_notices(const OpenTab& open, Actions& actions) {
    const std::string name = open.file.name();
    if (open.file.has_conflict()) {
        if (const auto keeps_mine = question(name + " has changed on disk. The version that you do not keep "
                                                    "is saved beside it. Shift+F6 reaches these buttons.",
                                             "Keep mine", "Take the disk's"))
            actions.emplace_back(ResolveCodeConflict{open.tab.key, *keeps_mine});
    } else if (open.state.asks_to_discard == open.tab.key) {
        const auto discards = question(
            name + " has never been saved, so its text would be gone. Shift+F6 reaches these buttons.",
            "Discard it", "Keep it");
        if (discards) open.state.asks_to_discard.clear();
        if (discards == true) actions.emplace_back(DiscardCode{open.tab.key});
    } else if (open.tab.is_read_only) {
        wrapped_text("This stage is part of a chain within the chain. Open that chain to edit it.",
                     colour::dim);
    } else if (open.file.is_built_in()) {
        wrapped_text("This file is built in. Type to make a copy of your own.", colour::dim);
    } else if (!open.file.is_on_disk()) {
        wrapped_text("Not saved yet. Ctrl+S writes " + open.tab.key, colour::dim);
    }
}

/// Draws the bars above the text, and returns their height.
float top_bars(const PanelContent& content, LayoutState& layout, ImVec2 low, float width, Actions& actions) {
    const Pane pane("code bars", low, {width, 0}, fixed_pane | ImGuiWindowFlags_NoBackground);
    OpenTab::of(content, layout);
    tab_row(content, layout, actions);
    if (const auto open = OpenTab::of(content, layout)) {
        file_notices(*open, actions);
        find_bar(*open);
    }
    return ImGui::GetCursorPosY() + px(2);
}

}  // namespace

void code_panes(const PanelContent& content, LayoutState& layout, ImVec2 low, ImVec2 size, Actions& actions) {
    const float top = top_bars(content, layout, low, size.x, actions),
                console = std::min(px(116), std::round(size.y * 0.3f));
    const ImVec2 text_low{low.x, low.y + top}, text_size{size.x, std::max(px(8), size.y - top - console)};
    const auto open = OpenTab::of(content, layout);
    {
        ImGui::PushStyleColor(ImGuiCol_WindowBg, colour::well);
        ImGui::PushStyleVar(ImGuiStyleVar_WindowPadding, {0, 0});
        const Pane pane("code", text_low, text_size, fixed_pane | ImGuiWindowFlags_NoNav);
        ImGui::PopStyleVar();
        ImGui::PopStyleColor();
        if (open)
            text_area(*open);
        else
            draw_text({low.x + px(12), text_low.y + px(8)},
                      "This file cannot be read. Ctrl+N starts a new one.", colour::dim);
        if (layout.focus == Focus::Code)
            ImGui::GetWindowDrawList()->AddRectFilled(text_low, {low.x + size.x, text_low.y + px(1)},
                                                      colour::accent);
    }
    const Pane pane("code console", {low.x, text_low.y + text_size.y}, {size.x, std::max(1.0f, console)},
                    fixed_pane | ImGuiWindowFlags_NoBackground);
    if (open) code_console(*open, actions);
}

}  // namespace cleave::ui
