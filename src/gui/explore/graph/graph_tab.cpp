#include "gui/explore/graph/graph_tab.hpp"

#include <algorithm>
#include <utility>

#include "core/hash.hpp"
#include "gui/explore/drawer_widgets.hpp"
#include "gui/explore/graph/graph_view.hpp"
#include "gui/explore/stage_search.hpp"
#include "gui/widgets/widgets.hpp"

namespace cleave::ui {
namespace {

float height_of_box(const GraphState& state) {
    return px(box_heading + (state.shows_pictures ? box_picture : 2) + box_footing);
}

void update_layout(const PanelContent& content, GraphState& state) {
    // An input that the chain does not read yet gets a box too, so that it can be wired.
    const auto& check = content.explore_results.edit_check;
    const std::size_t inputs = check ? check->request.inputs.size() : 0;
    Hasher hasher;
    hasher.add(inputs, height_of_box(state));
    for (const StageUse& use : content.chain.stages) hasher.add(use.name, use.inputs);
    const std::uint64_t key = hasher.finish<HashKey<GraphLayout>>().value;
    if (std::exchange(state.layout_key, key) != key)
        state.layout = lay_out_graph(content.chain, inputs, height_of_box(state), px(box_gap));
}

/// Scrolls as little as it takes to bring a box into view.
void reveal(const GraphView& view, std::size_t box) {
    const ImVec2 window = ImGui::GetWindowPos(), size = ImGui::GetWindowSize(), low = view.low_of(box),
                 high = view.high_of(box);
    const auto shift = [](float before, float after) {
        return before < 0 ? before : std::clamp(after, 0.0f, before);
    };
    ImGui::SetScrollX(ImGui::GetScrollX() +
                      shift(low.x - px(24) - window.x, high.x + px(28) - window.x - size.x));
    ImGui::SetScrollY(ImGui::GetScrollY() +
                      shift(low.y - px(8) - window.y, high.y + px(10) - window.y - size.y));
}

/// Dragging the background scrolls. So does the wheel, which goes sideways if everything fits in height.
void scroll_by_mouse(GraphState& state) {
    const ImGuiIO& io = ImGui::GetIO();
    if (ImGui::IsWindowHovered() && ImGui::GetScrollMaxY() == 0 && !io.KeyShift && io.MouseWheel != 0)
        ImGui::SetScrollX(ImGui::GetScrollX() - io.MouseWheel * px(box_width));
    if (state.is_panning && (io.MouseDelta.x != 0 || io.MouseDelta.y != 0)) {
        ImGui::SetScrollX(ImGui::GetScrollX() - io.MouseDelta.x);
        ImGui::SetScrollY(ImGui::GetScrollY() - io.MouseDelta.y);
    }
    if (ImGui::IsMouseClicked(ImGuiMouseButton_Left))
        state.is_panning =
            ImGui::IsWindowHovered() && !ImGui::IsAnyItemHovered() && !ImGui::IsAnyItemActive();
    if (!ImGui::IsMouseDown(ImGuiMouseButton_Left)) state.is_panning = false;
}

std::optional<PortClick> graph_canvas(const PanelContent& content, ExploreState& state, Actions& actions) {
    GraphState& graph = state.graph;
    const GraphLayout& layout = graph.layout;
    const ImVec2 margin{px(port_width + 2), px(8)};
    ImGui::SetNextWindowContentSize(
        {2 * margin.x + static_cast<float>(layout.columns) * (px(box_width) + px(column_gap)) -
             px(column_gap),
         margin.y + layout.height + px(2)});
    const Region canvas("graph", {}, ImGuiWindowFlags_HorizontalScrollbar);
    const ImVec2 corner = ImGui::GetCursorScreenPos();
    const GraphView view{
        content.chain, layout, {corner.x + margin.x, corner.y + margin.y}, height_of_box(graph)};

    const std::size_t shown = layout.index_of(box_of_picture(content.chain, content.stage));
    if (shown < layout.boxes.size() && std::exchange(graph.revealed, content.stage) != content.stage)
        reveal(view, shown);
    const std::size_t pointed = view.box_at(ImGui::GetMousePos());
    draw_wires(view, ImGui::IsWindowHovered() && pointed < layout.boxes.size() ? pointed : shown);
    std::optional<PortClick> click;
    for (std::size_t box = 0; box < layout.boxes.size(); ++box) {
        const ScopedId id(layout.boxes[box].name);
        graph_box(content, state, view, box, actions);
        if (auto pressed = box_ports(graph, view, box)) click = std::move(pressed);
    }
    if (auto dropped = dragged_wire(content, graph, view, actions)) click = std::move(dropped);
    scroll_by_mouse(graph);
    return click;
}

}  // namespace

void begin_adding_after_shown_stage(const PanelContent& content, ExploreState& state) {
    const std::string box = box_of_picture(content.chain, content.stage);
    state.graph.search_source = state.graph.layout.index_of(box) < state.graph.layout.boxes.size()
                                    ? box
                                    : content.chain.stages.back().name;
    state.graph.search_inserts = true;
    open_stage_search(content, state.search, ImGui::GetItemRectMin());
}

void graph_tab(const PanelContent& content, ExploreState& state, Actions& actions) {
    GraphState& graph = state.graph;
    update_layout(content, graph);
    if (const auto click = graph_canvas(content, state, actions); click && click->end.slot) {
        open_source_list(graph, *click);
    } else if (click) {
        graph.search_source = click->end.box;
        graph.search_inserts = false;
        open_stage_search(content, state.search, click->at);
    }
    source_list(content, graph, actions);
    const std::string source = first_line(graph.search_source, px(120));
    const auto picked =
        stage_search(state.search, graph.search_inserts
                                       ? "The new stage goes between " + source + " and all that read it."
                                       : "The new stage reads " + source + ", and gives the chain's result.");
    if (picked && graph.search_inserts) actions.emplace_back(edit::Insert{*picked, graph.search_source});
    if (picked && !graph.search_inserts) actions.emplace_back(edit::Add{*picked, graph.search_source});
}

}  // namespace cleave::ui
