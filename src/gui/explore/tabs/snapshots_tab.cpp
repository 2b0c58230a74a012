#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "chain/preset_edits.hpp"
#include "gui/explore/drawer_widgets.hpp"
#include "gui/explore/tabs/tabs.hpp"
#include "gui/widgets/widgets.hpp"

namespace cleave::ui {
namespace {

std::string unused_snapshot_name(const Chain& chain) {
    const Strings names = strings_of(chain.presets, &Preset::name);
    for (int number = 1;; ++number)
        if (std::string name = fmt::format("snapshot-{}", number); !find_name(names, name)) return name;
}

void snapshot_form(const PanelContent& content, ExploreState& state, Actions& actions) {
    const Chain& chain = content.chain;
    const std::string suggestion = unused_snapshot_name(chain);
    const float button = px(52);
    ImGui::SetNextItemWidth(ImGui::GetContentRegionAvail().x - button - px(4));
    const bool is_entered = hinted_field(state.snapshot_name, suggestion.c_str());
    tooltip("The snapshot's name, which --preset takes");

    const std::string name(trimmed(state.snapshot_name).empty() ? suggestion : trimmed(state.snapshot_name));
    const bool has_values = std::ranges::any_of(
        chain.stages, [](const StageUse& use) { return !std::ranges::all_of(use.values, is_wired); });
    const std::string why_not =
        has_values ? why_not_a_preset_name(chain, name) : "this chain has no values to keep";
    ImGui::SameLine(0, px(4));
    if ((chip("Keep", false, button) || is_entered) && why_not.empty()) {
        actions.emplace_back(edit::AddPreset{name});
        state.snapshot_name.clear();
        state.shows_settings = false;
    }
    tooltip("Keep the current values of all the stages. Save writes them to the chain's file.");
    if (!why_not.empty()) wrapped_text("Cannot keep it: " + why_not + '.', colour::warning);
    if (!chain.presets.empty()) steps_ahead_row(content, state);
}

/// Lists the values that applying the preset would change.
Strings changes_by(const Preset& preset, const Chain& chain) {
    Strings changes;
    for (const auto& [address, value] : preset.values)
        if (const Value* now = chain.value_at(address); now != nullptr && *now != value)
            changes.push_back(
                fmt::format("{}.{} = {}", address.stage_name, address.parameter, to_text(value)));
    return changes;
}

std::string snapshot_help(const Preset& preset, const Chain& chain) {
    constexpr std::size_t max_listed = 8;
    const Strings changes = changes_by(preset, chain);
    std::string help = preset.name + (preset.about.empty() ? "" : ": " + preset.about);
    for (std::size_t i = 0; i < std::min(max_listed, changes.size()); ++i)
        help += '\n' + first_line(changes[i], px(340));
    if (changes.size() > max_listed) help += fmt::format("\nand {} more", changes.size() - max_listed);
    return changes.empty() ? help + "\nThe chain has these values now." : help;
}

void snapshot_card(const PanelContent& content, ExploreState& state, const Preset& preset, bool is_current,
                   ImVec2 low, ImVec2 size, Actions& actions) {
    const ScopedId id(preset.name);
    ImGui::SetCursorScreenPos(low);
    if (blank_button("apply", size)) actions.emplace_back(edit::UsePreset{preset.name});
    const ImVec2 high = ImGui::GetItemRectMax();
    if (ImGui::IsItemVisible()) {
        const std::int64_t steps = content.chain.is_simulation() ? state.steps_ahead : 0;
        const std::string error = wished_thumbnail(
            content, state, {fmt::format("preset {} {}", steps, preset.name), "", preset.values, steps}, low,
            high);
        choice_border(low, high, is_current, ImGui::IsItemHovered());
        if (ImGui::IsItemHovered()) tooltip(trimmed(snapshot_help(preset, content.chain) + '\n' + error));
    }
    const float button = px(20);
    draw_text({low.x + px(2), high.y + px(3)}, first_line(preset.name, size.x - button - px(4)),
              is_current ? colour::text : colour::dim);
    ImGui::SetCursorScreenPos({high.x - button, high.y + px(3)});
    if (quiet_button("×", button, "Remove this preset"))
        actions.emplace_back(edit::RemovePreset{preset.name});
}

void snapshot_cards(const PanelContent& content, ExploreState& state, Actions& actions) {
    const std::vector<Preset>& presets = content.chain.presets;
    if (presets.empty())
        return wrapped_text("There are no snapshots yet. When you like the picture, press Keep.",
                            colour::dim);
    const ImVec2 origin = ImGui::GetCursorScreenPos(), size{px(140), px(79)},
                 pitch{size.x + px(8), size.y + ImGui::GetTextLineHeight() + px(10)};
    const auto columns =
        static_cast<std::size_t>(std::max(1.0f, std::floor((ImGui::GetWindowWidth() - px(4)) / pitch.x)));
    const std::string current = content.chain.current_preset();
    for (std::size_t i = 0; i < presets.size(); ++i) {
        const std::size_t column = i % columns, row = i / columns;
        snapshot_card(content, state, presets[i], presets[i].name == current,
                      {origin.x + px(2) + static_cast<float>(column) * pitch.x,
                       origin.y + px(2) + static_cast<float>(row) * pitch.y},
                      size, actions);
    }
}

}  // namespace

void snapshots_tab(const PanelContent& content, ExploreState& state, Actions& actions) {
    if (content.chain.presets.empty()) state.shows_settings = true;
    settings_and_pictures(
        state.shows_settings, [&] { snapshot_form(content, state, actions); },
        [&] { snapshot_cards(content, state, actions); });
}

}  // namespace cleave::ui
