#include <fmt/ranges.h>

#include <algorithm>

#include "gui/explore/drawer_widgets.hpp"
#include "gui/explore/graph/graph_view.hpp"
#include "gui/widgets/widgets.hpp"

namespace cleave::ui {
namespace {

/// A StageTime is the time of all the launches that compute a stage.
struct StageTime {
    std::optional<double> ms;
    Strings fused_with;  ///< These other stages share the launches, so the time cannot be divided among them.
};

StageTime time_of_stage(const PanelContent& content, const std::string& name) {
    StageTime time;
    const auto is_own = [&](const std::string& picture) {
        return picture.starts_with(name) && box_of_picture(content.chain, picture) == name;
    };
    for (const KernelTimings& kernel : content.timings.kernels) {
        if (std::ranges::none_of(kernel.stages, is_own)) continue;
        if (const auto summary = kernel.ms.summary()) time.ms = time.ms.value_or(0) + summary->median;
        for (const std::string& picture : kernel.stages)
            if (const std::string other = box_of_picture(content.chain, picture);
                other != name && std::ranges::count(time.fused_with, other) == 0)
                time.fused_with.push_back(other);
    }
    return time;
}

std::string box_help(const PanelContent& content, const StageUse& use, const StageTime& time) {
    constexpr std::size_t max_named = 6;
    Strings lines{use.name + (use.stage->about.empty() ? "" : ": " + use.stage->about)};
    if (use.stage->chain)
        lines.push_back(fmt::format("It is a chain of {} stages.", use.stage->chain->stages.size()));
    if (!use.role.next.empty())
        lines.push_back(fmt::format("It is a state, whose next value comes from {}.", use.role.next));
    if (use.bypassed)
        lines.emplace_back("It is bypassed, and passes its first input on.");
    else if (!time.ms && content.plan != nullptr)
        lines.emplace_back(
            "It has no time, because the picture that is shown does not run it in each frame.");
    else if (!time.fused_with.empty())
        lines.push_back(fmt::format("Its time includes the whole of a kernel that it shares with {}.",
                                    time.fused_with.size() > max_named
                                        ? fmt::format("{} other stages", time.fused_with.size())
                                        : fmt::format("{}", fmt::join(time.fused_with, ", "))));
    return fmt::format("{}", fmt::join(lines, "\n"));
}

void box_footer(const StageUse& use, const StageTime& time, ImVec2 low, ImVec2 high) {
    const float y = high.y - px(box_footing - 1);
    const std::string figure = time.ms ? format_duration(*time.ms) : "–";
    float left = high.x - px(6);
    {
        const ScopedFont mono(FontFace::Mono);
        left -= text_width(figure);
        draw_text({left, y}, figure, time.ms ? colour::text : colour::dim);
    }
    const std::string_view note = !time.fused_with.empty() ? "shared"
                                  : !use.role.next.empty() ? "state"
                                  : use.stage->chain       ? "chain"
                                                           : "";
    draw_text({low.x + px(6), y}, shortened(note, left - low.x - px(8)), colour::dim);
}

void box_buttons(const PanelContent& content, const StageUse& use, ImVec2 corner, Actions& actions) {
    ImGui::SetCursorScreenPos(corner);
    if (quiet_button(use.bypassed ? "off" : "on", px(24), "Bypass this stage, or bring it back",
                     !use.inputs.empty(), use.bypassed))
        actions.emplace_back(edit::Bypass{use.name, !use.bypassed});
    ImGui::SetCursorScreenPos({corner.x + px(24), corner.y});
    if (quiet_button("×", px(16), "Remove it", content.chain.stages.size() > 1))
        actions.emplace_back(edit::Remove{use.name});
}

}  // namespace

void graph_box(const PanelContent& content, ExploreState& state, const GraphView& view, std::size_t box,
               Actions& actions) {
    const std::string& name = view.layout.boxes[box].name;
    const StageUse* use = view.use_of(box);
    const ImVec2 low = view.low_of(box), high = view.high_of(box);
    const bool is_in_view = ImGui::IsRectVisible(low, high);
    ImDrawList* canvas = ImGui::GetWindowDrawList();
    if (is_in_view) canvas->AddRectFilled(low, high, colour::field, px(4));
    if (use != nullptr) box_buttons(content, *use, {high.x - px(42), low.y + px(2)}, actions);

    // Boxes that are out of view are still items, so that the arrow keys can reach them.
    const ImVec2 top{low.x, low.y + px(box_heading)}, bottom{high.x, high.y - px(box_footing)};
    ImGui::SetCursorScreenPos(top);
    const bool is_pressed = blank_button("show", {high.x - low.x, high.y - top.y});
    if (!is_in_view) return;
    const bool has_picture =
        std::ranges::count(content.stages, name) > 0 && (use == nullptr || !use->bypassed);
    if (is_pressed && has_picture) actions.emplace_back(ChooseStage{name});

    std::string error;
    if (has_picture && state.graph.shows_pictures) {
        error = wished_thumbnail(content, state, {"stage " + name, name}, top, bottom);
    } else if (state.graph.shows_pictures) {
        const std::string_view why = use != nullptr && use->bypassed ? "bypassed"
                                     : content.stages.empty()        ? "–"
                                                                     : "not in use";
        canvas->AddRectFilled(top, bottom, colour::well);
        draw_text(
            {(low.x + high.x - text_width(why)) / 2, (top.y + bottom.y - ImGui::GetTextLineHeight()) / 2},
            why, colour::dim);
    }
    {
        const ScopedFont face(FontFace::Bold);
        draw_text({low.x + px(6), low.y + px(2)}, first_line(name, px(box_width - 48)),
                  has_picture ? colour::text : colour::dim);
    }
    if (use != nullptr) {
        const StageTime time = time_of_stage(content, name);
        canvas->AddRectFilled({low.x, bottom.y - px(2)}, bottom, stage_colour(content, name));
        box_footer(*use, time, low, high);
        if (ImGui::IsItemHovered()) tooltip(trimmed(box_help(content, *use, time) + '\n' + error));
    } else {
        if (const auto& check = content.explore_results.edit_check;
            check && box < check->request.inputs.size()) {
            const Input& input = check->request.inputs[box];
            const std::string size = fmt::format("{}×{}", input.image->size.width, input.image->size.height);
            draw_text({low.x + px(6), high.y - px(box_footing - 1)}, shortened(size, px(box_width - 12)),
                      colour::dim);
            tooltip(trimmed(input.name + '\n' + error));
        }
    }
    choice_border(low, high, box_of_picture(content.chain, content.stage) == name, ImGui::IsItemHovered());
}

}  // namespace cleave::ui
