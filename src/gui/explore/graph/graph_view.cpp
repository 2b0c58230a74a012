#include "gui/explore/graph/graph_view.hpp"

#include <algorithm>
#include <cmath>

#include "chain/differences.hpp"
#include "gui/widgets/widgets.hpp"

namespace cleave::ui {

const StageUse* GraphView::use_of(std::size_t box) const {
    return box < layout.input_count ? nullptr : &chain.stages[box - layout.input_count];
}

std::size_t GraphView::port_count(std::size_t box) const {
    const StageUse* use = use_of(box);
    return use == nullptr
               ? 0
               : std::max(use->inputs.size(), std::min(use->inputs.size() + 1, use->stage->inputs.size()));
}

float GraphView::left_of_column(std::size_t column) const {
    return origin.x + static_cast<float>(column) * (px(box_width) + px(column_gap));
}

ImVec2 GraphView::low_of(std::size_t box) const {
    return {left_of_column(layout.boxes[box].column), origin.y + layout.boxes[box].top};
}

ImVec2 GraphView::high_of(std::size_t box) const {
    return {low_of(box).x + px(box_width), low_of(box).y + box_height};
}

ImVec2 GraphView::output_of(std::size_t box) const {
    return {high_of(box).x, low_of(box).y + std::round(box_height / 2)};
}

float GraphView::port_spacing(std::size_t box) const {
    return std::max(1.0f, std::min(px(20), (box_height - px(4)) / static_cast<float>(std::max<std::size_t>(
                                                                      1, port_count(box)))));
}

ImVec2 GraphView::input_of(std::size_t box, std::size_t slot) const {
    const float from_middle = static_cast<float>(slot) - static_cast<float>(port_count(box) - 1) / 2;
    return {low_of(box).x, std::round(output_of(box).y + from_middle * port_spacing(box))};
}

std::size_t GraphView::box_at(ImVec2 position) const {
    for (std::size_t box = 0; box < layout.boxes.size(); ++box)
        if (position.x >= low_of(box).x - px(port_width) && position.x < high_of(box).x + px(port_width) &&
            position.y >= low_of(box).y && position.y < high_of(box).y)
            return box;
    return layout.boxes.size();
}

// A stage's own name may have a slash, so the longest name that fits is taken.
std::string box_of_picture(const Chain& chain, const std::string& picture) {
    std::string name = picture;
    while (stage_named(chain, name) == nullptr && !input_index(name)) {
        const std::size_t cut = name.find_last_of("/[");
        if (cut == std::string::npos) return picture;
        name.resize(cut);
    }
    return name;
}

}  // namespace cleave::ui
