#pragma once

#include <optional>
#include <string>
#include <vector>

#include "compiler/graph/plot_data.hpp"
#include "compiler/plot/font.hpp"
#include "compiler/plot/ticks.hpp"

namespace cleave {

/// The layout of a plot, in pixels. The members match the kernels' struct Axes, which kernels/engine/pixels.h
/// documents.
struct Axes {
    static constexpr int parts_per_pixel = 4;

    int left = 0, right = 0, top = 0, bottom = 0;  ///< the area that the curve may use
    int strip_end = 0;                             ///< the first row below the colour strip
    int start = 0, end = 0;                        ///< the x coordinates of the first and last samples
    float foot = 0, head = 0;                      ///< the y coordinates of the lower and upper limits
    float zoom = 1;

    std::vector<float> places, rules;
    TextMask ink;

    Ticks x_ticks, y_ticks;  ///< in the file's own units
};

/// Lays out a plot and draws its labels. `limits` are the stored values at the lower and upper ends of the y
/// axis. If they are not given, as when they change over time, the y axis has no numbers. The plot has no
/// labels at all if `font_file` is empty or the picture is very small or very large.
Axes lay_out_axes(const PlotData& plot_data, std::optional<Range> limits, std::string font_file);

}  // namespace cleave
