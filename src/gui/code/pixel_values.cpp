#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "gui/code/open_tab.hpp"
#include "gui/instruments/instruments.hpp"
#include "gui/widgets/widgets.hpp"

// This file shows what the code does at one pixel: beside each line, and on the picture.
namespace cleave::ui {
namespace {

std::string label_of(const TracedVariable& variable) {
    return variable.name == "return" ? "→ " + variable.value : variable.name + ' ' + variable.value;
}

float swatch_width(const TracedVariable& variable) {
    return variable.colour ? px(13) : 0;
}

std::string help_of(const TracedLine& line, const TracedVariable& variable) {
    std::string help = fmt::format("{} = {}", variable.name, variable.value);
    if (!variable.earlier.empty())
        help += fmt::format("\nIts first values: {}", fmt::join(variable.earlier, ", "));
    return fmt::format("{}\n{}{}", help, cost_of(line),
                       variable.can_be_shown ? "\nClick to see it as a picture." : "");
}

void value_chip(const OpenTab& open, const TracedLine& line, const TracedVariable& variable, ImVec2 at,
                float width) {
    const ScopedId id(fmt::format("{}:{}:{}", line.line, variable.column, variable.name));
    ImGui::SetCursorScreenPos({at.x, at.y + px(1)});
    if (ImGui::InvisibleButton("value", {width, ImGui::GetTextLineHeight()}))
        open.toggle_picture_of(line, variable);
    if (ImGui::IsItemHovered()) tooltip(help_of(line, variable));
    const bool is_shown = open.is_shown_as_picture(line, variable);
    ImDrawList* canvas = ImGui::GetWindowDrawList();
    canvas->AddRectFilled(ImGui::GetItemRectMin(), ImGui::GetItemRectMax(),
                          is_shown                 ? colour::accent
                          : ImGui::IsItemHovered() ? colour::hovered
                                                   : colour::field,
                          px(3));
    if (const auto& rgba = variable.colour) {
        const auto level = [&](std::size_t channel) {
            return std::isnan(rgba->at(channel)) ? 0 : rgba->at(channel);
        };
        canvas->AddRectFilled({at.x + px(3), at.y + px(4)}, {at.x + px(13), at.y + px(14)},
                              ImGui::ColorConvertFloat4ToU32({level(0), level(1), level(2), 1}), px(2));
    }
    const float inset = px(4) + swatch_width(variable);
    draw_text({at.x + inset, at.y + px(1)}, shortened(label_of(variable), width - inset),
              is_shown ? colour::text : colour::dim);
}

Pointer chosen_place(const CodeState& state) {
    return state.pointed.value_or(state.pinned);
}

/// Keeps the variable that is shown as a picture on its line, while lines above it come and go.
void follow_edits(CodeState& state, const SourceFile& file) {
    if (state.shown_variable_text == file.text_in_use()) return;
    int& line = state.shown_variable->line;
    line = LineMap(state.shown_variable_text, file.text_in_use())(line).value_or(line);
    state.shown_variable_text = file.text_in_use();
}

}  // namespace

std::string cost_of(const TracedLine& line) {
    const auto count = [](std::int64_t number, std::string_view thing) {
        return fmt::format("{} {}{}", number, thing, number == 1 ? "" : "s");
    };
    if (line.runs == 0) return "This pixel never reaches the line.";
    return fmt::format("{}: {} and {}.", line.runs == 1 ? "Runs once" : "Runs " + count(line.runs, "time"),
                       count(line.operations, "operation"), count(line.reads, "read"));
}

// Values follow their line as far as there is room. While the mouse points at the picture, the user is
// reading values and not code, so they may then cover the end of a long line.
void values_beside(const OpenTab& open, const TracedLine& line, ImVec2 at, float left, float right) {
    const float gap = px(4);
    const std::string runs = line.runs == 0  ? "not reached"
                             : line.runs > 1 ? fmt::format("×{}", line.runs)
                                             : "";
    float needed = runs.empty() ? 0 : text_width(runs) + 2 * gap;
    for (const TracedVariable& variable : line.variables)
        needed += text_width(label_of(variable)) + swatch_width(variable) + 3 * gap;
    if (open.state.pointed && needed > 0 && at.x + needed > right) {
        at.x = std::min(at.x, std::max(right - needed, left + (right - left) / 3));
        ImGui::GetWindowDrawList()->AddRectFilled(
            {at.x - 2 * gap, at.y}, {right, at.y + ImGui::GetTextLineHeight() + px(2)}, colour::well);
    }
    for (const TracedVariable& variable : line.variables) {
        const float wanted = text_width(label_of(variable)) + swatch_width(variable) + 2 * gap,
                    width = std::min(wanted, right - at.x);
        if (width < std::min(wanted, px(72))) return;
        value_chip(open, line, variable, at, width);
        at.x += width + gap;
    }
    if (at.x + text_width(runs) < right) draw_text({at.x + gap, at.y + px(1)}, runs, colour::host);
}

void code_on_picture(const PanelContent& content, LayoutState& layout, std::optional<Rect> hovered_pixel) {
    CodeState& state = layout.code;
    const Size size = content.plan->size;
    const Rect area = layout.viewport.area();
    if (state.shown_variable && content.code.shown_variable_problem.empty())
        tag(fmt::format("{} at line {}", state.shown_variable->name, state.shown_variable->line),
            {in_units(area.x, 0).x + px(8), in_units(0, area.y + area.size.height).y - px(32)});
    if (!state.values_shown) return;
    if (hovered_pixel)
        state.pointed = {(hovered_pixel->x + 0.5) / size.width, (hovered_pixel->y + 0.5) / size.height};
    // A drag pans the picture, so it does not count as a click.
    if (hovered_pixel && ImGui::IsItemDeactivated() && ImGui::IsMouseReleased(ImGuiMouseButton_Left) &&
        ImGui::GetIO().MouseDragMaxDistanceSqr[ImGuiMouseButton_Left] < px(4) * px(4))
        std::tie(state.pinned, state.has_chosen_pixel) = std::pair(*state.pointed, true);
    if (state.pointed || !state.has_chosen_pixel || !content.code.trace) return;
    const ImVec2 centre =
        Projection{layout.viewport.place(), size}(state.pinned.x * size.width, state.pinned.y * size.height);
    ImGui::GetWindowDrawList()->AddCircle(centre, px(7), IM_COL32_BLACK, 0, px(3));
    ImGui::GetWindowDrawList()->AddCircle(centre, px(7), IM_COL32_WHITE, 0, px(1));
}

CodeQuery code_query(const PanelContent& content, LayoutState& layout) {
    CodeState& state = layout.code;
    const bool is_shown = state.shown && layout.panels_shown;
    const auto open = is_shown ? OpenTab::of(content, layout) : std::nullopt;
    if (!open || (state.shown_variable && state.shown_variable->file != open->tab.path))
        state.shown_variable.reset();
    if (!open || open->is_chain()) return {is_shown};
    if (state.shown_variable) follow_edits(state, open->file);
    CodeQuery query{true, std::nullopt, state.shown_variable};
    if (state.values_shown)
        query.trace = {open->tab.path, open->caret_line() + 1, chosen_place(state).x, chosen_place(state).y};
    return query;
}

}  // namespace cleave::ui
