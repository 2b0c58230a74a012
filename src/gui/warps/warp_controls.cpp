#include <algorithm>
#include <cmath>
#include <utility>

#include "gui/warps/warp_parts.hpp"
#include "gui/widgets/numbers.hpp"
#include "lessons/warp_steps.hpp"

// This file moves a cursor: from one trace to the next, and through a trace's steps.
namespace cleave::ui {
namespace {

/// Marks the wasteful steps along the lower edge of the last item.
void mark_wasteful_steps(const model::WarpTrace& trace) {
    const ImVec2 low = ImGui::GetItemRectMin(), high = ImGui::GetItemRectMax();
    const float width = high.x - low.x - px(6),
                last = static_cast<float>(std::max<std::size_t>(1, trace.steps.size() - 1));
    float marked = -1;
    for (std::size_t i = 0; i < trace.steps.size(); ++i) {
        const float x = low.x + px(2) + std::round(width * static_cast<float>(i) / last);
        if (x == marked || waste_of(trace.steps[i]) == 0) continue;
        ImGui::GetWindowDrawList()->AddRectFilled({x, high.y - px(4)}, {x + px(2), high.y}, colour::wasted);
        marked = x;
    }
}

}  // namespace

bool follow_wish(WarpCursor& cursor, const WarpWish& wish, const ModelResults& results, ModelQuery& query) {
    query.warps.push_back(wish);
    const auto found =
        std::ranges::find_if(results.warps, [&](const auto& warp) { return warp->wish == wish; });
    if (found == results.warps.end() || *found == cursor.shown) return found != results.warps.end();
    const WarpCursor earlier = std::exchange(cursor, {*found});
    if (earlier.has_steps() && cursor.has_steps() && earlier.trace().kernel == cursor.trace().kernel)
        cursor.step = matching_step(cursor.trace(), earlier.trace(), earlier.step);
    return true;
}

void explain_missing_steps(const WarpCursor& cursor, const ModelResults& results) {
    if (!results.obstacle.empty()) return wrapped_text(results.obstacle, colour::dim);
    if (!cursor.shown) return text("Running the model…", colour::dim);
    if (!cursor.shown->error.empty())
        return wrapped_text("The model cannot show this: " + cursor.shown->error, colour::warning);
    const auto& stopped = cursor.trace().stopped;
    wrapped_text(
        stopped ? "The model cannot run this kernel: " + stopped->message : "This warp does nothing.",
        colour::dim);
}

void step_controls(WarpCursor& cursor, float reserved) {
    const std::size_t count = cursor.trace().steps.size();
    if (chip("←", false, px(28)) && cursor.step > 0) cursor.go_to(cursor.step - 1);
    tooltip("One step back");
    ImGui::SameLine(0, px(4));
    if (chip("→", false, px(28)) && cursor.step + 1 < count) cursor.go_to(cursor.step + 1);
    tooltip("One step on");
    ImGui::SameLine();
    ImGui::AlignTextToFramePadding();
    text("Step", colour::dim);
    ImGui::SameLine();
    const std::string total = fmt::format("of {}", count);
    ImGui::SetNextItemWidth(std::max(px(40), ImGui::GetContentRegionAvail().x - reserved - text_width(total) -
                                                 ImGui::GetStyle().ItemSpacing.x));
    const ScopedId id("step");
    if (const auto step = slider(static_cast<double>(cursor.step + 1), {0, static_cast<double>(count)}, true))
        cursor.go_to(static_cast<std::size_t>(std::max(1.0, *step)) - 1);
    mark_wasteful_steps(cursor.trace());
    tooltip("Drag through the warp's steps. The marks are those that split its lanes, waste bytes or queue.");
    ImGui::SameLine();
    text(total, colour::dim);
}

}  // namespace cleave::ui
