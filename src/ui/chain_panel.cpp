#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "ui/panels.hpp"
#include "ui/widgets.hpp"

namespace cleave::ui {
namespace {

/// Whether it reads anything but the stage before, which is all that goes without saying.
bool has_own_wiring(const Chain& chain, std::size_t index) {
    const Names& inputs = chain.steps[index].inputs;
    return inputs.size() > 1 ||
           (inputs.size() == 1 && inputs[0] != (index == 0 ? input_name(0) : chain.steps[index - 1].name));
}

void heading(const State& state, std::size_t index, Layout& layout, Actions& actions) {
    const Chain& chain = state.chain;
    const Step& step = chain.steps[index];
    const float button = px(20), toggle = px(28), buttons = 4 * button + toggle;
    swatch(stage_colour(state, step.name));
    {
        const UseFace face(Face::Bold);
        text(shortened(step.name, ImGui::GetContentRegionAvail().x - buttons),
             step.bypassed ? colour::dim : colour::text);
    }
    tooltip(step.stage->about);

    const bool reads = !step.inputs.empty();
    go_right(buttons);
    if (quiet_button(step.bypassed ? "off" : "on", toggle, "Bypass this stage, or bring it back", reads,
                     step.bypassed))
        actions.emplace_back(edit::Bypass{step.name, !step.bypassed});
    ImGui::SameLine(0, 0);
    if (quiet_button("←", button, "Choose what it reads", reads, layout.wiring_shown.contains(step.name)) &&
        layout.wiring_shown.erase(step.name) == 0)
        layout.wiring_shown.insert(step.name);
    ImGui::SameLine(0, 0);
    if (quiet_button("↑", button, "Move it earlier", can_move_up(chain, index)))
        actions.emplace_back(edit::MoveUp{step.name});
    ImGui::SameLine(0, 0);
    if (quiet_button("↓", button, "Move it later", can_move_up(chain, index + 1)))
        actions.emplace_back(edit::MoveUp{chain.steps[index + 1].name});
    ImGui::SameLine(0, 0);
    if (quiet_button("×", button, "Remove it", chain.steps.size() > 1))
        actions.emplace_back(edit::Remove{step.name});
}

void wiring_rows(const State& state, std::size_t index, Actions& actions) {
    const Step& step = state.chain.steps[index];
    Names sources;
    for (std::size_t i = 0; i < std::max(state.input_count, state.chain.inputs_needed()); ++i)
        sources.push_back(input_name(i));
    for (const Step& earlier : std::span(state.chain.steps).first(index)) sources.push_back(earlier.name);
    for (std::size_t slot = 0; slot < step.inputs.size(); ++slot) {
        const UseId id("input " + std::to_string(slot));
        row_label("← " + step.stage->inputs[slot],
                  "The picture that it reads as '" + step.stage->inputs[slot] + "'");
        if (const auto picked =
                switcher(sources, find_name(sources, step.inputs[slot]).value_or(sources.size())))
            actions.emplace_back(edit::Rewire{step.name, slot, sources[*picked]});
    }
}

/// Where variants end in different stages, each has a use for only some.
Names steps_in_use(const State& state) {
    const Chain& chain = state.chain;
    const auto has_result = [](const Variant& variant) { return !variant.result.empty(); };
    if (std::ranges::none_of(chain.variants, has_result)) return names_of(chain.steps, &Step::name);
    const Variant& variant = chain.variant(state.variant);
    return names_of(ending_at(chain, has_result(variant) ? variant.result : chain.steps.back().name).steps,
                    &Step::name);
}

}  // namespace

void chain_panel(const State& state, Layout& layout, Actions& actions) {
    const bool can_fold = (state.simulation || state.chain.latitude) && state.chain.steps.size() > 3;
    const bool is_folded = can_fold && !layout.all_stages_shown;
    const Names in_use = steps_in_use(state);
    for (std::size_t i = 0; i < state.chain.steps.size(); ++i) {
        const Step& step = state.chain.steps[i];
        if (!find_name(in_use, step.name) || (is_folded && std::ranges::all_of(step.values, is_wired)))
            continue;
        const UseId id(step.name);
        heading(state, i, layout, actions);
        if ((has_own_wiring(state.chain, i) && !is_folded) || layout.wiring_shown.contains(step.name))
            wiring_rows(state, i, actions);
        if (!step.bypassed) parameter_rows(state, step, actions);
        ImGui::SetCursorPosY(ImGui::GetCursorPosY() + px(4));
    }
    if (can_fold && chip(is_folded ? fmt::format("All {} stages, and their wiring", state.chain.steps.size())
                                   : "Only the settings",
                         false))
        layout.all_stages_shown = is_folded;
    ImGui::Dummy({});
    if (std::exchange(layout.step_count, state.chain.steps.size()) + 1 == state.chain.steps.size() &&
        state.modified)
        ImGui::SetScrollHereY(1);
}

}  // namespace cleave::ui
