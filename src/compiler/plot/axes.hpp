#pragma once

#include "compiler/graph/plot_data.hpp"
#include "compiler/plot/font.hpp"
#include "compiler/plot/ticks.hpp"

namespace cleave {

/// Where everything lies in a plot, in pixels. kernels/engine/pixels.h describes it as a kernel gets it.
struct Axes {
    static constexpr int parts_of_a_pixel = 4;

    int left = 0, right = 0, top = 0, bottom = 0;  ///< of the area that the curve may use
    int strip_end = 0;                             ///< the row below the strip of colour
    int start = 0, end = 0;                        ///< the sides of the first sample and the last
    float foot = 0, head = 0;                      ///< how far down the two limits are
    float zoom = 1;

    std::vector<float> places, rules;
    TextMask ink;

    Ticks across, up;  ///< in the file's own units
};

/// `limits` are the values at the foot and the head, as a kernel has them. Without them, as when they move,
/// the y axis has no numbers. An empty `font_file`, or a very small picture, gives no labels at all.
Axes lay_out_axes(const PlotData& plot_data, std::optional<Range> limits, std::string font_file);

}  // namespace cleave
