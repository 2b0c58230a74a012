#include <algorithm>

#include "ui/panels.hpp"
#include "ui/widgets.hpp"

namespace cleave::ui {

void source_panel(const State& state, Layout& layout) {
    if (state.plan == nullptr) return text("Nothing is running.", colour::dim);
    const auto end = std::ranges::find_if(state.plan->launches, &Launch::for_view);
    const std::span launches(state.plan->launches.begin(), end);
    if (launches.empty()) return text("No kernel runs: this is the input itself.", colour::dim);

    const float button = px(64);
    layout.source_launch = std::min(layout.source_launch, launches.size() - 1);
    const std::string& source = launches[layout.source_launch].source;
    ImGui::BeginChild("kernels", {-2 * button - px(12), ImGui::GetFrameHeight()}, false,
                      ImGuiWindowFlags_NoScrollbar);
    ImGui::SetNextItemWidth(-1);
    const auto picked = switcher(names_of(launches, &Launch::kernel), layout.source_launch);
    ImGui::EndChild();
    go_right(2 * button + px(4));
    if (chip("Copy", false, button)) ImGui::SetClipboardText(source.c_str());
    ImGui::SameLine(0, px(4));
    if (chip("Close", false, button)) layout.source_shown = false;

    const UseFace mono(Face::Mono);
    const UseId id(launches[layout.source_launch].kernel);
    ImGui::BeginChild("code", {0, 0}, false, ImGuiWindowFlags_HorizontalScrollbar);
    ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, {0, px(1)});
    for (std::string_view rest = source; !rest.empty();) {
        const std::string_view line = rest.substr(0, rest.find('\n'));
        rest.remove_prefix(std::min(rest.size(), line.size() + 1));
        const bool is_aside = trimmed(line).starts_with("//") || line.starts_with("#line");
        text(line, line.starts_with("kernel ") ? colour::warning : is_aside ? colour::dim : colour::text);
    }
    // Helpers come first, and the kernel itself last.
    if (ImGui::IsWindowAppearing()) ImGui::SetScrollHereY(1);
    ImGui::PopStyleVar();
    ImGui::EndChild();
    layout.source_launch = picked.value_or(layout.source_launch);
}

}  // namespace cleave::ui
