#include <fmt/format.h>

#include <algorithm>
#include <string>
#include <vector>

#include "gui/panels/panels.hpp"
#include "gui/shortcuts.hpp"
#include "gui/widgets/widgets.hpp"

namespace cleave::ui {
namespace {

void preset_row(const Chain& chain, Actions& actions) {
    const ScopedId id("preset");
    const Strings names = strings_of(chain.presets, &Preset::name);
    const std::size_t current = find_name(names, chain.current_preset()).value_or(names.size());
    row_label("Preset", (current < names.size() ? chain.presets[current].about + "\n" : "") +
                            hint(KeyCommand::NextPreset));
    if (const auto picked = switcher(names, current)) actions.emplace_back(edit::UsePreset{names[*picked]});
}

void state_menu(const PanelContent& content, LayoutState& layout, Actions& actions) {
    if (!ImGui::BeginPopup("states")) return;
    const float width = px(200);
    const auto item = [&](const std::string& label) {
        return menu_item(shortened(label, width), false, width);
    };
    if (item("Save a checkpoint…  (Ctrl+Shift+K)")) begin_checkpoint(content, layout);
    const auto& copies = content.simulation->copied_steps;
    if (!copies.empty()) ImGui::Separator();
    for (std::size_t i = copies.size(); i-- > 0;)
        if (item(fmt::format("Go back to step {}", copies[i]))) actions.emplace_back(GoBack{copies[i]});
    if (content.plan != nullptr) {
        ImGui::Separator();
        for (const PlannedState& state : content.plan->states) {
            const ScopedId id(state.name);
            if (item("Reset only " + state.name)) actions.emplace_back(ResetState{state.name});
        }
    }
    ImGui::EndPopup();
}

void step_row(const PanelContent& content, LayoutState& layout, Actions& actions) {
    const SimulationProgress& progress = *content.simulation;
    row_label("Steps", "Those taken so far, and the simulation's speed if the device cannot keep up");
    const float button = px(48), menu = px(24), buttons = 2 * button + menu + px(8);
    {
        const ScopedFont mono(FontFace::Mono);
        const std::string steps = std::to_string(progress.steps);
        const float available = ImGui::GetContentRegionAvail().x - buttons - px(4);
        text(shortened(steps, available));
        if (progress.speed < 0.95 && text_width(steps + "00%") + px(4) <= available) {
            ImGui::SameLine(0, px(4));
            text(fmt::format("{:.0f}%", 100 * progress.speed), colour::warning);
        }
    }
    align_right(buttons);
    if (chip("Step", false, button)) actions.emplace_back(SimpleAction::Step);
    tooltip(hint(KeyCommand::Step));
    ImGui::SameLine(0, px(4));
    if (chip("Reset", false, button)) actions.emplace_back(SimpleAction::Restart);
    tooltip(hint(KeyCommand::Restart));
    ImGui::SameLine(0, px(4));
    if (chip("…", false, menu)) ImGui::OpenPopup("states");
    tooltip("Save a checkpoint, go back a few seconds, or reset one state");
    state_menu(content, layout, actions);
}

void governor_rows(const GovernorStatus& governor_status, Actions& actions) {
    const ScopedId id("governor");
    row_label("Governor",
              "The frame rate to hold, by computing more or less. It leaves alone a value that you set.");
    std::vector<double> targets{0, 30, 60, 120};
    if (std::ranges::count(targets, governor_status.target_fps) == 0)
        targets.back() = governor_status.target_fps;
    const Strings labels =
        strings_of(targets, [](double fps) { return fps > 0 ? fmt::format("{:.0f} fps", fps) : "off"; });
    if (const auto picked =
            switcher(labels, std::ranges::find(targets, governor_status.target_fps) - targets.begin()))
        actions.emplace_back(SetTargetFps{targets[*picked]});
    text(shortened(governor_status.choice, ImGui::GetContentRegionAvail().x), colour::dim);
    tooltip(governor_status.choice);
}

}  // namespace

void simulation_panel(const PanelContent& content, LayoutState& layout, Actions& actions) {
    if (!content.chain.presets.empty()) preset_row(content.chain, actions);
    if (content.simulation) step_row(content, layout, actions);
    if (content.governor_status) governor_rows(*content.governor_status, actions);
}

}  // namespace cleave::ui
