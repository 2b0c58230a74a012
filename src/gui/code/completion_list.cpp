#include <imgui_internal.h>

#include <algorithm>

#include "gui/code/open_tab.hpp"
#include "gui/widgets/widgets.hpp"

namespace cleave::ui {
namespace {

constexpr std::size_t visible_completions = 7;

void take_completion(const OpenTab& open, const std::string& name) {
    open.editor.select({open.state.completion->word_start, open.editor.caret()});
    open.editor.paste(name);
    open.state.completion.reset();
    open.state.follows_caret = true;
}

}  // namespace

void offer_completions(const OpenTab& open, bool is_asked_for) {
    const TextRange word = open.buffer().word_at(open.editor.caret());
    const bool goes_on = open.state.completion && open.state.completion->word_start == word.begin;
    open.state.completion = {
        .word_start = word.begin,
        .was_asked_for = is_asked_for || (goes_on && open.state.completion->was_asked_for)};
}

std::vector<NameHelp> completions(const OpenTab& open) {
    using Kind = SyntaxSpan::Kind;
    const std::optional<CompletionState>& list = open.state.completion;
    const std::size_t caret = open.editor.caret();
    if (!list || !open.has_caret() || open.buffer().word_at(caret).begin != list->word_start) return {};
    const std::string_view typed = open.buffer().view({list->word_start, caret});
    if (list->was_asked_for) return completions_of(typed, open.names());
    const auto kind = open.kind_at_caret();
    const bool is_member = list->word_start > 0 && open.editor.text()[list->word_start - 1] == '.';
    if (typed.size() < 2 || is_member || kind == Kind::Comment || kind == Kind::Directive ||
        kind == Kind::String || kind == Kind::Number || open.help_for(typed) != nullptr || is_keyword(typed))
        return {};
    return completions_of(typed, open.names());
}

bool handle_completion_key(const OpenTab& open, const Key& key) {
    if (!is_in_word_list(key.name, "Up Down Tab Enter Escape")) return false;
    std::optional<CompletionState>& list = open.state.completion;
    if (!list || (key.name == "Enter" && !list->was_browsed && !list->was_asked_for)) return false;
    const std::vector<NameHelp> names = completions(open);
    if (names.empty()) return false;
    if (key.name == "Escape") {
        list.reset();
    } else if (key.name == "Up" || key.name == "Down") {
        list->selected = (list->selected + (key.name == "Up" ? names.size() - 1 : 1)) % names.size();
        list->was_browsed = true;
    } else {
        take_completion(open, names[list->selected % names.size()].name);
    }
    return true;
}

void completion_list(const OpenTab& open, ImVec2 word_start, float line_height) {
    const std::vector<NameHelp> names = completions(open);
    if (names.empty()) return;
    const std::size_t selected = open.state.completion->selected % names.size(),
                      first = selected - std::min(selected, visible_completions - 1),
                      end = std::min(names.size(), first + visible_completions);
    float width = px(120);
    for (std::size_t i = first; i < end; ++i)
        width = std::clamp(text_width(names[i].declaration), width, px(360));
    const ImVec2 padding{px(6), px(4)},
        window = ImGui::GetIO().DisplaySize,
        size{width + 2 * padding.x, line_height * static_cast<float>(end - first) + 2 * padding.y};
    const bool fits_below =
        word_start.y + line_height + size.y < ImGui::GetWindowPos().y + ImGui::GetWindowHeight();
    const ImVec2 low{std::min(word_start.x - padding.x, window.x - size.x),
                     word_start.y + (fits_below ? line_height : -size.y)};

    const FloatingPane pane("completions", low, size, ImGuiWindowFlags_NoScrollbar | ImGuiWindowFlags_NoNav);
    for (std::size_t i = first; i < end; ++i) {
        const ScopedId id(names[i].name);
        const ImVec2 row{low.x + px(2), low.y + padding.y + line_height * static_cast<float>(i - first)};
        ImGui::SetCursorScreenPos(row);
        const bool is_clicked = ImGui::InvisibleButton("name", {size.x - px(4), line_height});
        if (i == selected || ImGui::IsItemHovered())
            ImGui::GetWindowDrawList()->AddRectFilled(
                row, ImGui::GetItemRectMax(), i == selected ? colour::accent_faint : colour::hovered, px(3));
        const std::string& declaration = names[i].declaration;
        draw_text({low.x + padding.x, row.y + px(1)}, shortened(declaration, width));
        if (is_clicked) return take_completion(open, names[i].name);
    }
}

}  // namespace cleave::ui
