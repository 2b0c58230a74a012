#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "gui/explore/drawer_widgets.hpp"
#include "gui/explore/graph/graph_view.hpp"
#include "gui/widgets/widgets.hpp"

namespace cleave::ui {
namespace {

/// Draws a dot on the edge of a box, whose button lies just outside the box. Returns whether it was pressed.
bool port_button(GraphState& state, const WireEnd& end, ImVec2 centre, float height, ImU32 colour,
                 bool is_connected) {
    const ScopedId id(end.slot ? std::to_string(*end.slot) : "output");
    ImGui::SetCursorScreenPos({end.slot ? centre.x - px(port_width) : centre.x, centre.y - height / 2});
    const bool is_pressed = blank_button("port", {px(port_width), height}) && !state.dragged;
    if (ImGui::IsItemActive() && ImGui::IsMouseDragging(ImGuiMouseButton_Left)) state.dragged = end;
    if (!ImGui::IsItemVisible()) return is_pressed;
    const bool is_lit = ImGui::IsItemHovered() || ImGui::IsItemActive();
    const ImVec2 dot{centre.x + px(end.slot ? -4 : 4), centre.y};
    const float radius = std::min(px(is_lit ? 6 : 5), height / 2);
    ImGui::GetWindowDrawList()->AddCircleFilled(dot, radius, is_lit ? colour::text : colour);
    if (!is_connected) ImGui::GetWindowDrawList()->AddCircleFilled(dot, radius - px(2), colour::panel);
    return is_pressed;
}

void label_port(const std::string& words, ImVec2 port) {
    const std::string label = first_line(words, px(box_width - 16));
    const ImVec2 low{port.x + px(2), port.y - ImGui::GetTextLineHeight() / 2};
    ImGui::GetWindowDrawList()->AddRectFilled(
        low, {low.x + text_width(label) + px(6), low.y + ImGui::GetTextLineHeight()}, colour::panel, px(3));
    draw_text({low.x + px(3), low.y}, label, colour::warning);
}

std::size_t nearest_slot(const GraphView& view, std::size_t box, float y) {
    const float slot = std::round((y - view.input_of(box, 0).y) / view.port_spacing(box));
    return static_cast<std::size_t>(std::clamp(slot, 0.0f, static_cast<float>(view.port_count(box) - 1)));
}

/// Scrolls the current window while the pointer is near one of its edges.
void scroll_towards(ImVec2 mouse) {
    const ImVec2 low = ImGui::GetWindowPos(), size = ImGui::GetWindowSize();
    const auto step = [](float at, float first, float length) {
        const float edge = px(16),
                    beyond = at - std::clamp(at, first + edge, std::max(first + edge, first + length - edge));
        return std::round(std::clamp(beyond, -px(48), px(48)) * 30 *
                          std::min(0.05f, ImGui::GetIO().DeltaTime));
    };
    ImGui::SetScrollX(ImGui::GetScrollX() + step(mouse.x, low.x, size.x));
    ImGui::SetScrollY(ImGui::GetScrollY() + step(mouse.y, low.y, size.y));
}

/// `tooltip` shows nothing during a drag, so this draws the words beside the pointer.
void say_at_pointer(const std::string& words, ImU32 colour) {
    ImGui::BeginTooltip();
    ImGui::PushTextWrapPos(px(320));
    text(words, colour);
    ImGui::PopTextWrapPos();
    ImGui::EndTooltip();
}

}  // namespace

std::optional<PortClick> box_ports(GraphState& state, const GraphView& view, std::size_t box) {
    const std::string& name = view.layout.boxes[box].name;
    std::optional<PortClick> click;
    for (std::size_t slot = 0; slot < view.port_count(box); ++slot) {
        const StageUse& use = *view.use_of(box);
        const bool is_connected = slot < use.inputs.size();
        // This is the result or the earlier frame that the input reads, if it is not simply a box's picture.
        const std::string detail =
            is_connected ? use.source_of(slot).text().substr(use.inputs[slot].size()) : "";
        if (!detail.empty() && state.shows_pictures && view.port_spacing(box) >= ImGui::GetTextLineHeight())
            label_port(detail, view.input_of(box, slot));
        if (port_button(state, {name, slot}, view.input_of(box, slot), view.port_spacing(box),
                        detail.empty() ? colour::dim : colour::warning, is_connected))
            click = {{name, slot}, view.input_of(box, slot)};
        if (ImGui::IsItemHovered() && slot < use.stage->inputs.size())
            tooltip(fmt::format("{} ← {}\nDrag to what it should read, or click for a list.",
                                use.stage->inputs[slot],
                                is_connected ? use.source_of(slot).text() : "its default"));
    }
    if (port_button(state, {name}, view.output_of(box), px(20), colour::dim, true))
        click = {{name}, view.output_of(box)};
    tooltip("Drag to a stage that should read this, or click to add one.");
    return click;
}

const std::string& why_no_wire(const PanelContent& content, GraphState& state, const edit::Rewire& wire) {
    const ExploreResults& results = content.explore_results;
    const std::string key = fmt::format("{} {} {}\n{}\n{}", results.edited_generation, state.layout_key,
                                        wire.slot, wire.stage_name, wire.source);
    if (results.edit_check && std::exchange(state.tried_wire, key) != key)
        state.why_not = results.edit_check->why_not(wire, content.catalogue);
    return state.why_not;
}

std::optional<PortClick> dragged_wire(const PanelContent& content, GraphState& state, const GraphView& view,
                                      Actions& actions) {
    if (!state.dragged) return std::nullopt;
    const WireEnd held = *state.dragged;
    const std::size_t start = view.layout.index_of(held.box);
    const bool is_dropped = !ImGui::IsMouseDown(ImGuiMouseButton_Left);
    if (is_dropped) state.dragged.reset();
    if (start == view.layout.boxes.size() || (held.slot && *held.slot >= view.port_count(start)))
        return std::nullopt;

    const ImVec2 mouse = ImGui::GetMousePos();
    scroll_towards(mouse);
    const bool is_inside = ImGui::IsRectVisible(mouse, {mouse.x + 1, mouse.y + 1});
    const std::size_t target = is_inside ? view.box_at(mouse) : view.layout.boxes.size();
    const bool is_on_box = target < view.layout.boxes.size();
    const ImVec2 fixed = held.slot ? view.input_of(start, *held.slot) : view.output_of(start);
    if (!is_on_box || target == start || (!held.slot && view.port_count(target) == 0)) {
        draw_wire(held.slot ? mouse : fixed, held.slot ? fixed : mouse, colour::text, px(2));
        if (is_on_box && target != start)
            say_at_pointer(fmt::format("'{}' has no input", view.layout.boxes[target].name), colour::error);
        if (is_on_box || held.slot || !is_inside) return std::nullopt;
        say_at_pointer("Let go here to add a stage that reads it", colour::dim);
        return is_dropped ? std::optional(PortClick{held, mouse}) : std::nullopt;
    }

    const std::size_t source = held.slot ? target : start, reader = held.slot ? start : target,
                      slot = held.slot ? *held.slot : nearest_slot(view, reader, mouse.y);
    const StageUse& use = *view.use_of(reader);
    const int frames_back = slot < use.inputs.size() ? use.source_of(slot).frames_back : 0;
    const edit::Rewire wire{use.name, slot,
                            PictureSource{view.layout.boxes[source].name, "", frames_back}.text()};
    const std::string& why_not = why_no_wire(content, state, wire);
    draw_wire(view.output_of(source), view.input_of(reader, slot),
              why_not.empty() ? colour::good : colour::error, px(3));
    if (why_not.empty())
        say_at_pointer(fmt::format("{} reads {}", use.name, wire.source) +
                           (use.stage->inputs.size() > 1 ? " as " + use.stage->inputs[slot] : ""),
                       colour::text);
    else
        say_at_pointer("This wire cannot work: " + why_not, colour::error);
    if (is_dropped && why_not.empty()) actions.emplace_back(wire);
    return std::nullopt;
}

}  // namespace cleave::ui
