#include <fmt/format.h>

#include <algorithm>
#include <span>
#include <string>
#include <utility>

#include "gui/panels/panels.hpp"
#include "gui/widgets/numbers.hpp"
#include "gui/widgets/widgets.hpp"

namespace cleave::ui {
namespace {

/// Returns whether a stage reads anything other than the stage before it, which is the default.
bool has_custom_wiring(const Chain& chain, std::size_t index) {
    const Strings inputs = chain.stages[index].input_texts();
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

/// Returns every picture of this frame that a stage could read.
Strings sources_for(const PanelContent& content, std::size_t index) {
    Strings sources;
    for (std::size_t i = 0; i < std::max(content.input_count, content.chain.inputs_needed()); ++i)
        sources.push_back(input_name(i));
    for (const StageUse& earlier : std::span(content.chain.stages).first(index)) {
        sources.push_back(earlier.name);
        for (const std::string& result : earlier.other_results())
            sources.push_back(PictureSource{earlier.name, result}.text());
    }
    return sources;
}

void wiring_rows(const PanelContent& content, std::size_t index, bool is_opened, Actions& actions) {
    const StageUse& use = content.chain.stages[index];
    const Strings sources = sources_for(content, index);
    // An input with a default can be connected once those before it are.
    const std::size_t slots = std::min(use.inputs.size() + (is_opened ? 1 : 0), use.stage->inputs.size());
    for (std::size_t slot = 0; slot < slots; ++slot) {
        const ScopedId id("input " + std::to_string(slot));
        const bool is_connected = slot < use.inputs.size();
        PictureSource source = is_connected ? use.source_of(slot) : PictureSource{};
        const auto rewire = [&](const std::string& picture, int frames_back) {
            actions.emplace_back(
                edit::Rewire{use.name, slot, PictureSource{picture, "", frames_back}.text()});
        };
        const int frames_back = std::exchange(source.frames_back, 0);
        row_label("← " + use.stage->inputs[slot],
                  "The picture that it reads as '" + use.stage->inputs[slot] + "'");
        Strings choices = sources;
        if (!is_connected) choices.emplace_back("its default");
        if (const auto picked = switcher(choices, find_name(sources, source.text()).value_or(sources.size()));
            picked && *picked < sources.size())
            rewire(sources[*picked], frames_back);
        if (!is_connected || (!is_opened && frames_back == 0)) continue;
        const ScopedId frame_id("frame");
        row_label("frames ago", "0 reads this frame, and 1 the frame before");
        if (const auto picked = drag(frames_back, 8, {0, max_frames_back}, true))
            rewire(source.text(), static_cast<int>(*picked));
    }
}

/// Draws the row that folds a stage which is itself a chain, and the inner stages if it is unfolded.
void inner_chain_rows(const PanelContent& content, const StageUse& use, LayoutState& layout,
                      Actions& actions) {
    const std::vector<StageUse>& inner = use.stage->chain->stages;
    const bool is_unfolded = layout.unfolded.contains(use.name);
    const std::string label = fmt::format("{} a chain of {}", is_unfolded ? "–" : "+", inner.size());
    if (quiet_button(label, text_width(label) + px(8), "List the stages within it, or fold them away") &&
        layout.unfolded.erase(use.name) == 0)
        layout.unfolded.insert(use.name);
    for (std::size_t i = 0; i < inner.size() && is_unfolded; ++i) {
        const std::string name = i + 1 < inner.size() ? use.name + "/" + inner[i].name : use.name;
        if (!find_name(content.stages, name)) continue;
        const ScopedId id(name);
        if (i > 0) same_line_if_fits(text_width(inner[i].name) + px(24), px(4));
        if (chip(inner[i].name, name == content.stage, text_width(inner[i].name) + px(24),
                 stage_colour(content, name)))
            actions.emplace_back(ChooseStage{name});
        tooltip("Show its result");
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
        const bool is_opened = layout.wiring_shown.contains(use.name);
        if (is_opened || (has_custom_wiring(content.chain, i) && !is_folded))
            wiring_rows(content, i, is_opened, actions);
        if (!use.bypassed && use.stage->chain) inner_chain_rows(content, use, layout, actions);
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
