#pragma once

#include <array>
#include <optional>
#include <string>

#include "compiler/graph/plot_data.hpp"
#include "compiler/plot/font.hpp"

namespace cleave {

/// What the user has chosen for a figure. kernels/stages/figure.cl describes each setting.
struct FigureSettings {
    std::string title, label, unit, x_label, y_label, length_unit;
    bool has_bar = false, has_axes = false, has_scale_bar = false, y_rises = false;
    double pixel_size = 0;
    std::array<double, 2> origin{};
    double text_size = 1;
    /// The stored values at the foot and the head of the bar. If they change over time they are not given,
    /// and the bar has no numbers.
    std::optional<Range> limits;
};

/// The layout of a figure, in pixels. kernels/engine/pixels.h documents how a kernel receives it.
struct Figure {
    /// A rectangle of pixels. `right` and `bottom` are just outside it.
    struct Area {
        int left = 0, right = 0, top = 0, bottom = 0;

        int width() const { return right - left; }
        int height() const { return bottom - top; }
    };

    Area picture, bar;
    int line = 1;
    TextMask ink;  ///< its rows leave out the picture's pixels, which would make it many times larger
};

/// Lays out a figure, and draws its text and its lines. If the paper is too small or too large for labels,
/// the picture fills it.
Figure lay_out_figure(const PlotData& plot_data, const FigureSettings& settings,
                      const std::string& font_file);

}  // namespace cleave
