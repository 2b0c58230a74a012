#include <algorithm>
#include <string>
#include <string_view>
#include <vector>

#include "gui/panels/panels.hpp"
#include "gui/widgets/widgets.hpp"

namespace cleave::ui {
namespace {

/// Returns the text to scroll to when the source opens. This is the name of a generated kernel's first stage,
/// or else the kernel's declaration.
std::string scroll_target(const PanelContent& content, const Launch& launch) {
    if (!launch.kernel().code.is_generated() || launch.stages.empty()) return "void " + launch.name() + "(";
    return std::ranges::find(*content.graph, launch.stages.at(0), &Node::name)->pass().function().name + "__";
}

}  // namespace

void source_panel(const PanelContent& content, LayoutState& layout) {
    if (content.plan == nullptr) return text("Nothing is running.", colour::dim);
    std::vector<std::size_t> kernels;
    const std::vector<Launch>& launches = content.plan->launches;
    for (std::size_t i = 0; i < launches.size(); ++i)
        if (launches[i].is_kernel() && !launches[i].for_view) kernels.push_back(i);
    if (kernels.empty()) return text("No kernel runs: this is the input itself.", colour::dim);

    const float button = px(64);
    const auto shown = std::min(std::ranges::lower_bound(kernels, layout.source_launch), kernels.end() - 1);
    layout.source_launch = *shown;
    const std::string_view source = launches[layout.source_launch].kernel().code.source.text();
    ImGui::BeginChild("kernels", {-2 * button - px(12), ImGui::GetFrameHeight()}, false,
                      ImGuiWindowFlags_NoScrollbar);
    ImGui::SetNextItemWidth(-1);
    const auto picked = switcher(strings_of(kernels, [&](std::size_t i) { return launches[i].name(); }),
                                 shown - kernels.begin());
    ImGui::EndChild();
    align_right(2 * button + px(4));
    if (chip("Copy", false, button)) ImGui::SetClipboardText(std::string(source).c_str());
    ImGui::SameLine(0, px(4));
    if (chip("Close", false, button)) layout.source_shown = false;

    const ScopedFont mono(FontFace::Mono);
    const ScopedId id(launches[layout.source_launch].name());
    ImGui::BeginChild("code", {0, 0}, false, ImGuiWindowFlags_HorizontalScrollbar);
    ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, {0, px(1)});
    std::string sought =
        ImGui::IsWindowAppearing() ? scroll_target(content, launches[layout.source_launch]) : "";
    for (std::string_view rest = source; !rest.empty();) {
        const std::string_view line = rest.substr(0, rest.find('\n'));
        rest.remove_prefix(std::min(rest.size(), line.size() + 1));
        code_line(line);
        if (sought.empty() || line.find(sought) == std::string_view::npos) continue;
        ImGui::SetScrollHereY(0.1f);
        sought.clear();
    }
    ImGui::PopStyleVar();
    ImGui::EndChild();
    if (picked) layout.source_launch = kernels[*picked];
}

}  // namespace cleave::ui
