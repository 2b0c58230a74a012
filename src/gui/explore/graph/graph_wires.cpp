#include <algorithm>
#include <cmath>

#include "gui/explore/graph/graph_view.hpp"
#include "gui/widgets/widgets.hpp"

namespace cleave::ui {
namespace {

/// Draws a wire from a box's output to an input, through the lanes that pass the columns between them.
void draw_route(const GraphView& view, std::size_t source, std::size_t reader, std::size_t slot, ImU32 colour,
                float thickness) {
    const GraphLayout::Box& box = view.layout.boxes[source];
    ImVec2 from = view.output_of(source);
    for (std::size_t column = box.column + 1; column < view.layout.boxes[reader].column; ++column) {
        const ImVec2 lane{view.left_of_column(column), view.origin.y + box.lanes[column - box.column - 1]};
        draw_wire(from, lane, colour, thickness);
        from = {lane.x + px(box_width), lane.y};
        draw_wire(lane, from, colour, thickness);
    }
    draw_wire(from, view.input_of(reader, slot), colour, thickness);
}

/// Draws a dashed line back to a state from the stage that computes its next value.
void draw_feedback(const GraphView& view, std::size_t state, std::size_t next) {
    const ImVec2 from{view.high_of(next).x - px(16), view.low_of(next).y},
        to{view.low_of(state).x + px(16), view.low_of(state).y};
    const float y = view.origin.y - px(5);
    ImDrawList* canvas = ImGui::GetWindowDrawList();
    const auto dashed = [&](ImVec2 a, ImVec2 b) {
        const auto dashes = static_cast<int>(std::hypot(b.x - a.x, b.y - a.y) / px(8)) + 1;
        const auto at = [&](float count) {
            const float share = count / static_cast<float>(dashes);
            return ImVec2{std::lerp(a.x, b.x, share), std::lerp(a.y, b.y, share)};
        };
        for (int i = 0; i < dashes; ++i)
            canvas->AddLine(at(static_cast<float>(i)), at(static_cast<float>(i) + 0.6f), colour::warning,
                            px(1));
    };
    dashed(from, {from.x, y});
    dashed({from.x, y}, {to.x, y});
    dashed({to.x, y}, to);
    canvas->AddTriangleFilled({to.x - px(4), to.y - px(5)}, {to.x + px(4), to.y - px(5)}, to,
                              colour::warning);
}

}  // namespace

void draw_wire(ImVec2 from, ImVec2 to, ImU32 colour, float thickness) {
    const float bend = std::min(px(48), std::max(px(16), std::abs(to.x - from.x) / 2));
    if (!ImGui::IsRectVisible({std::min(from.x, to.x) - bend, std::min(from.y, to.y) - thickness},
                              {std::max(from.x, to.x) + bend, std::max(from.y, to.y) + thickness}))
        return;
    ImGui::GetWindowDrawList()->AddBezierCubic(from, {from.x + bend, from.y}, {to.x - bend, to.y}, to, colour,
                                               thickness);
}

void draw_wires(const GraphView& view, std::size_t lit) {
    const std::size_t count = view.layout.boxes.size();
    for (const bool draws_lit : {false, true}) {
        for (std::size_t reader = view.layout.input_count; reader < count; ++reader) {
            const StageUse& use = *view.use_of(reader);
            for (std::size_t slot = 0; slot < use.inputs.size(); ++slot) {
                const std::size_t source = view.layout.index_of(use.inputs[slot]);
                if (source < reader && draws_lit == (source == lit || reader == lit))
                    draw_route(view, source, reader, slot, draws_lit ? colour::text : colour::host,
                               px(draws_lit ? 2 : 1));
            }
            if (!draws_lit || use.role.next.empty()) continue;
            if (const std::size_t next = view.layout.index_of(use.role.next);
                next < count && (reader == lit || next == lit))
                draw_feedback(view, reader, next);
        }
    }
}

}  // namespace cleave::ui
