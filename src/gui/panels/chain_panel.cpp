#include <fmt/format.h>

#include <algorithm>
#include <span>
#include <string>
#include <utility>

#include "gui/panels/panels.hpp"
#include "gui/widgets/widgets.hpp"

namespace cleave::ui {
namespace {

/// Returns whether a stage reads anything other than the stage before it, which is the default.
bool has_custom_wiring(const Chain& chain, std::size_t index) {
    const Strings& inputs = chain.stages[index].inputs;
    return inputs.size() > 1 ||
           (inputs.size() == 1 && inputs[0] != (index == 0 ? input_name(0) : chain.stages[index - 1].name));
}

void stage_heading(const PanelContent& content, std::size_t index, LayoutState& layout, Actions& actions) {
    const Chain& chain = content.chain;
    const StageUse& use = chain.stages[index];
    const float button = px(20), toggle = px(28), buttons = 4 * button + toggle;
    swatch(stage_colour(content, use.name));
    {
        const ScopedFont face(FontFace::Bold);
        text(shortened(use.name, ImGui::GetContentRegionAvail().x - buttons),
             use.bypassed ? colour::dim : colour::text);
    }
    tooltip(use.stage->about);

    const bool reads = !use.inputs.empty();
    align_right(buttons);
    if (quiet_button(use.bypassed ? "off" : "on", toggle, "Bypass this stage, or bring it back", reads,
                     use.bypassed))
        actions.emplace_back(edit::Bypass{use.name, !use.bypassed});
    ImGui::SameLine(0, 0);
    if (quiet_button("←", button, "Choose what it reads", reads, layout.wiring_shown.contains(use.name)) &&
        layout.wiring_shown.erase(use.name) == 0)
        layout.wiring_shown.insert(use.name);
    ImGui::SameLine(0, 0);
    if (quiet_button("↑", button, "Move it earlier", can_move_up(chain, index)))
        actions.emplace_back(edit::MoveUp{use.name});
    ImGui::SameLine(0, 0);
    if (quiet_button("↓", button, "Move it later", can_move_up(chain, index + 1)))
        actions.emplace_back(edit::MoveUp{chain.stages[index + 1].name});
    ImGui::SameLine(0, 0);
    if (quiet_button("×", button, "Remove it", chain.stages.size() > 1))
        actions.emplace_back(edit::Remove{use.name});
}

void wiring_rows(const PanelContent& content, std::size_t index, Actions& actions) {
    const StageUse& use = content.chain.stages[index];
    Strings sources;
    for (std::size_t i = 0; i < std::max(content.input_count, content.chain.inputs_needed()); ++i)
        sources.push_back(input_name(i));
    for (const StageUse& earlier : std::span(content.chain.stages).first(index))
        sources.push_back(earlier.name);
    for (std::size_t slot = 0; slot < use.inputs.size(); ++slot) {
        const ScopedId id("input " + std::to_string(slot));
        row_label("← " + use.stage->inputs[slot],
                  "The picture that it reads as '" + use.stage->inputs[slot] + "'");
        if (const auto picked =
                switcher(sources, find_name(sources, use.inputs[slot]).value_or(sources.size())))
            actions.emplace_back(edit::Rewire{use.name, slot, sources[*picked]});
    }
}

/// Returns the names of the stages that the selected variant uses. Variants that end at different stages each
/// use only part of the chain.
Strings stages_in_use(const PanelContent& content) {
    const Chain& chain = content.chain;
    const auto has_result = [](const Variant& variant) { return !variant.result.empty(); };
    if (std::ranges::none_of(chain.variants, has_result)) return strings_of(chain.stages, &StageUse::name);
    const Variant& variant = chain.variant(content.variant);
    return strings_of(
        ending_at(chain, has_result(variant) ? variant.result : chain.stages.back().name).stages,
        &StageUse::name);
}

}  // namespace

void chain_panel(const PanelContent& content, LayoutState& layout, Actions& actions) {
    const bool can_fold =
        (content.simulation || content.chain.has_adaptive_quality()) && content.chain.stages.size() > 3;
    const bool is_folded = can_fold && !layout.all_stages_shown;
    const Strings in_use = stages_in_use(content);
    for (std::size_t i = 0; i < content.chain.stages.size(); ++i) {
        const StageUse& use = content.chain.stages[i];
        if (!find_name(in_use, use.name) || (is_folded && std::ranges::all_of(use.values, is_wired)))
            continue;
        const ScopedId id(use.name);
        stage_heading(content, i, layout, actions);
        if ((has_custom_wiring(content.chain, i) && !is_folded) || layout.wiring_shown.contains(use.name))
            wiring_rows(content, i, actions);
        if (!use.bypassed) parameter_rows(content, use, actions);
        ImGui::SetCursorPosY(ImGui::GetCursorPosY() + px(4));
    }
    if (can_fold &&
        chip(is_folded ? fmt::format("All {} stages, and their wiring", content.chain.stages.size())
                       : "Only the settings",
             false))
        layout.all_stages_shown = is_folded;
    ImGui::Dummy({});
    if (std::exchange(layout.stage_count, content.chain.stages.size()) + 1 == content.chain.stages.size() &&
        content.modified)
        ImGui::SetScrollHereY(1);
}

}  // namespace cleave::ui
