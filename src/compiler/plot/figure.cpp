#include "compiler/plot/figure.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "compiler/plot/ticks.hpp"

namespace cleave {
namespace {

constexpr int smallest_figure_em = 7;

/// What a figure's axis or bar measures. `ends` are the values at its left and right, or its top and bottom.
struct FigureAxis {
    Range ends;
    std::string name;
    double finest_step = 0;
    Ticks ticks;

    double span() const { return std::abs(ends.high - ends.low); }
    double share_of(double value) const {
        return span() == 0 ? 0.5 : (value - ends.low) / (ends.high - ends.low);
    }
};

std::string with_unit(const std::string& name, const std::string& unit) {
    return name.empty() || unit.empty() ? name + unit : fmt::format("{} ({})", name, unit);
}

/// Fits the picture and its labels on the paper at one size of text. Lengths are given in ems.
class FigureLayout {
public:
    FigureLayout(const PlotData& plot_data, const FigureSettings& settings, const std::string& font_file,
                 int em)
        : settings_(settings),
          font_file_(font_file),
          paper_(plot_data.picture),
          em_(em),
          font_(font_file, em) {
        figure_.line = std::max(1, pixels(0.065));
        figure_.ink.size = paper_;
        describe_lengths(plot_data);
        const Range limits = plot_data.units.true_range(settings.limits.value_or(Range{0, 1}));
        values_ = {{limits.high, limits.low}, with_unit(settings.label, settings.unit)};
    }

    /// Returns the figure, or nothing if the labels would leave too little space for the picture.
    std::optional<Figure> lay_out() {
        // The margins depend on the ticks, and the ticks on the space within the margins. The margins only
        // grow, so this settles.
        Figure::Area margins;
        do {
            margins = margins_;
            if (!place_picture()) return std::nullopt;
            choose_ticks();
            widen_margins();
        } while (margins.left != margins_.left || margins.right != margins_.right ||
                 margins.top != margins_.top || margins.bottom != margins_.bottom);

        const Figure::Area& picture = figure_.picture;
        draw_name(settings_.title, middle(picture.left, picture.right), figure_.bar.top - pixels(0.9), 1.2);
        if (settings_.has_axes) draw_axes();
        if (settings_.has_scale_bar) draw_scale_bar();
        if (settings_.has_bar)
            draw_colour_bar();
        else
            figure_.bar = {};
        return std::move(figure_);
    }

private:
    static constexpr double edge = 0.8, tick_length = 0.35, number_gap = 0.65, name_height = 1.6,
                            bar_width = 1.3, digit_height = 0.73;

    int pixels(double ems) const { return static_cast<int>(std::lround(ems * em_)); }
    static double middle(int from, int to) { return (from + to) / 2.0; }
    int room_for(const std::string& name) const { return name.empty() ? 0 : pixels(name_height); }
    int axis_height() const { return settings_.has_axes ? pixels(1.6) + room_for(x_.name) : 0; }

    int widest(const FigureAxis& axis) const {
        double width = 0;
        for (const Ticks::Tick& tick : axis.ticks.all) width = std::max(width, font_.width_of(tick.label));
        return static_cast<int>(std::ceil(width));
    }

    void describe_lengths(const PlotData& plot_data) {
        PixelSize pixel = settings_.pixel_size > 0 ? PixelSize{settings_.pixel_size, settings_.pixel_size}
                                                   : plot_data.pixel_size;
        // Pixels are numbered at their centres, and lengths are measured from the picture's edge.
        const bool counts_pixels = pixel.width <= 0 && settings_.length_unit.empty();
        if (pixel.width <= 0) pixel = {1, 1, counts_pixels ? "pixels" : ""};
        length_unit_ = pixel.unit.empty() ? settings_.length_unit : pixel.unit;
        const auto axis = [&](double origin, double length, const std::string& name) {
            const double start = counts_pixels ? origin - 0.5 : origin;
            return FigureAxis{
                {start, start + length}, with_unit(name, length_unit_), counts_pixels ? 1.0 : 0.0};
        };
        x_ = axis(settings_.origin[0], plot_data.grid.width * pixel.width, settings_.x_label);
        y_ = axis(settings_.origin[1], plot_data.grid.height * pixel.height, settings_.y_label);
        if (settings_.y_rises) std::swap(y_.ends.low, y_.ends.high);
        aspect_ = plot_data.grid.width * pixel.width / (plot_data.grid.height * pixel.height);
    }

    bool place_picture() {
        const Size room{paper_.width - margins_.left - margins_.right,
                        paper_.height - margins_.top - margins_.bottom};
        if (room.width < std::max(em_, paper_.width / 3) || room.height < std::max(em_, paper_.height / 3))
            return false;
        // A picture that would be thinner than a line of text is stretched, so that it can be seen.
        const auto side = [&](double wanted, int most) {
            return static_cast<int>(std::lround(std::clamp<double>(wanted, em_, most)));
        };
        const int width = side(room.height * aspect_, room.width),
                  height = side(room.width / aspect_, room.height);
        const int left = margins_.left + (room.width - width) / 2,
                  top = margins_.top + (room.height - height) / 2;
        figure_.picture = {left, left + width, top, top + height};
        const int bar_height = settings_.has_bar ? std::clamp(pixels(10), height, room.height) : height;
        const int bar_left = left + width + gap_before_bar_,
                  bar_top = margins_.top + (room.height - bar_height) / 2;
        figure_.bar = {bar_left, bar_left + pixels(bar_width), bar_top, bar_top + bar_height};
        return true;
    }

    /// Gives an axis at most about nine ticks, and at least two if their labels have room.
    void choose_ticks(FigureAxis& axis, int length, bool is_across) const {
        const Range range{std::min(axis.ends.low, axis.ends.high), std::max(axis.ends.low, axis.ends.high)};
        const double per_pixel = axis.span() / length;
        const auto has_room = [&](double spacing) {
            const auto& all = axis.ticks.all;
            const int needed = (is_across ? widest(axis) : em_) + pixels(spacing);
            return all.size() < 2 || all[1].value - all[0].value >= needed * per_pixel;
        };
        for (const double spacing : {1.2, 0.3}) {
            for (int divisions = 9; divisions >= 1; --divisions) {
                axis.ticks = ticks_of(range, std::max(axis.span() / divisions, axis.finest_step));
                if (has_room(spacing)) break;
            }
            if (axis.ticks.all.size() >= 2) return;
        }
    }

    void choose_ticks() {
        choose_ticks(x_, figure_.picture.width(), true);
        choose_ticks(y_, figure_.picture.height(), false);
        if (settings_.limits)
            choose_ticks(values_, figure_.bar.height(), false);
        else
            values_.ticks = {{{0, "min"}, {1, "max"}}};
    }

    void widen_margins() {
        int left = 0, right = 0;
        if (settings_.has_axes) {
            right = widest(x_) / 2;
            // A bar that reaches below the picture must keep clear of the x axis's last number.
            if (figure_.bar.bottom > figure_.picture.bottom)
                gap_before_bar_ = std::max(gap_before_bar_, right + pixels(0.5));
            left = std::max(right, pixels(number_gap) + widest(y_) + room_for(y_.name));
        }
        if (settings_.has_bar)
            right = std::max(right, gap_before_bar_ + pixels(bar_width) + pixels(number_gap) +
                                        widest(values_) + room_for(values_.name));
        margins_ = {std::max(margins_.left, pixels(edge) + left),
                    std::max(margins_.right, pixels(edge) + right),
                    pixels(settings_.title.empty() ? 1.1 : 2.6),
                    pixels(edge) + axis_height() + (settings_.has_scale_bar ? pixels(2.3) : 0)};
    }

    void add_ink(int x, int y, float coverage) {
        const Figure::Area& picture = figure_.picture;
        const bool is_beside = y >= picture.top && y < picture.bottom && x >= picture.left;
        if (!is_beside || x >= picture.right)
            figure_.ink.add(is_beside ? x - picture.width() : x, y, coverage);
    }

    void fill(Figure::Area area, float coverage = 1) {
        for (int y = area.top; y < area.bottom; ++y)
            for (int x = area.left; x < area.right; ++x) add_ink(x, y, coverage);
    }

    void draw_frame(Figure::Area area) {
        const int line = figure_.line;
        fill({area.left - line, area.right + line, area.top - line, area.top});
        fill({area.left - line, area.right + line, area.bottom, area.bottom + line});
        fill({area.left - line, area.left, area.top, area.bottom});
        fill({area.right, area.right + line, area.top, area.bottom});
    }

    /// Draws text that starts at `start` along its line. Upright text reads from the bottom up, and its
    /// baseline is a column.
    void draw_text(const Font& font, const std::string& text, double start, int baseline,
                   bool is_upright = false) {
        const int length = is_upright ? paper_.height : paper_.width, ascent = 2 * em_;
        const int origin = static_cast<int>(std::floor(start)) - em_;
        TextMask mask{{length + 2 * em_, 2 * ascent}};
        font.draw(text, start - origin, ascent, length - start, mask);
        for (const auto& [row, coverage] : mask.rows) {
            for (int i = 0; i < std::ssize(coverage); ++i) {
                const int along = origin + i, across = baseline + row - ascent;
                add_ink(is_upright ? across : along, is_upright ? length - 1 - along : across, coverage[i]);
            }
        }
    }

    /// Draws text about a centre. Text that would leave the paper is moved along, and then made smaller.
    void draw_name(const std::string& text, double centre, int baseline, double size = 1,
                   bool is_upright = false) {
        if (text.empty()) return;
        const double length = is_upright ? paper_.height : paper_.width, room = length - em_;
        const double fitting = std::min(size, room / std::max(1.0, font_.width_of(text)));
        const Font font(font_file_, std::max(smallest_figure_em, static_cast<int>(fitting * em_)));
        const double width = font.width_of(text), start = (is_upright ? length - centre : centre) - width / 2;
        draw_text(font, text, std::max(em_ / 2.0, std::min(start, length - width - em_ / 2.0)), baseline,
                  is_upright);
    }

    /// Returns the first pixel of the line that marks a place. A line at either end continues the frame.
    int line_at(double share, int from, int to) const {
        const double line = figure_.line;
        const double centre = share < 1e-6       ? from - line / 2
                              : share > 1 - 1e-6 ? to + line / 2
                                                 : std::lerp(from, to, share);
        return static_cast<int>(std::lround(centre - line / 2));
    }

    /// Draws the ticks, the numbers and the name of an axis on the left or the right of an area.
    void draw_upright_axis(const FigureAxis& axis, Figure::Area area, bool is_on_left) {
        const int reach = figure_.line + pixels(tick_length), gap = pixels(number_gap);
        for (const auto& [value, label] : axis.ticks.all) {
            const int y = line_at(axis.share_of(value), area.top, area.bottom);
            const int left = is_on_left ? area.left - reach : area.right;
            fill({left, left + reach, y, y + figure_.line});
            draw_text(font_, label, is_on_left ? area.left - gap - font_.width_of(label) : area.right + gap,
                      y + (figure_.line + pixels(digit_height)) / 2);
        }
        const int numbers = gap + widest(axis);
        draw_name(axis.name, middle(area.top, area.bottom),
                  is_on_left ? area.left - numbers - pixels(0.7) : area.right + numbers + pixels(1.4), 1,
                  true);
    }

    void draw_axes() {
        const Figure::Area& picture = figure_.picture;
        draw_frame(picture);
        draw_upright_axis(y_, picture, true);
        for (const auto& [value, label] : x_.ticks.all) {
            const int x = line_at(x_.share_of(value), picture.left, picture.right);
            fill({x, x + figure_.line, picture.bottom, picture.bottom + figure_.line + pixels(tick_length)});
            draw_text(font_, label, x + (figure_.line - font_.width_of(label)) / 2,
                      picture.bottom + pixels(1.5));
        }
        draw_name(x_.name, middle(picture.left, picture.right), picture.bottom + pixels(3));
    }

    void draw_colour_bar() {
        draw_frame(figure_.bar);
        draw_upright_axis(values_, figure_.bar, false);
    }

    /// Draws the scale bar under the picture, where it hides nothing and always has a white background.
    void draw_scale_bar() {
        const Figure::Area& picture = figure_.picture;
        const double span = x_.span();
        const Ticks steps = ticks_of({0, span}, std::max(span / 8, x_.finest_step));
        if (steps.all.size() < 2) return;
        const auto& [value, label] = steps.all[1];
        const double length = value / span * picture.width();
        const int whole = static_cast<int>(length), top = picture.bottom + axis_height() + pixels(0.6);
        const Figure::Area bar{picture.left, picture.left + whole, top, top + pixels(0.35)};
        fill(bar);
        fill({bar.right, bar.right + 1, bar.top, bar.bottom}, static_cast<float>(length - whole));
        const std::string unit = value == 1 && length_unit_ == "pixels" ? "pixel" : length_unit_;
        draw_name(unit.empty() ? label : label + ' ' + unit, picture.left + length / 2, top + pixels(1.5));
    }

    const FigureSettings& settings_;
    const std::string& font_file_;
    Size paper_;
    int em_;
    Font font_;
    int gap_before_bar_ = pixels(1.3);
    FigureAxis x_, y_, values_;
    std::string length_unit_;
    double aspect_ = 1;
    Figure::Area margins_;  // the width of the paper on each side of the picture
    Figure figure_;
};

}  // namespace

Figure lay_out_figure(const PlotData& plot_data, const FigureSettings& settings,
                      const std::string& font_file) {
    constexpr int max_labelled_side = 1 << 15;  // beyond this, the labels' mask alone would fill a device
    const Size paper = plot_data.picture;
    // At the usual size, this is about 9 points on a figure that is 16 cm wide.
    const double usual = std::max(10.0, std::sqrt(static_cast<double>(paper.area())) / 41);
    for (int em = std::max(smallest_figure_em, static_cast<int>(usual * settings.text_size));
         em >= smallest_figure_em && std::max(paper.width, paper.height) <= max_labelled_side;
         em = em * 9 / 10)
        if (auto figure = FigureLayout(plot_data, settings, font_file, em).lay_out())
            return std::move(*figure);
    return {.picture = {0, paper.width, 0, paper.height}, .ink = {paper}};
}

}  // namespace cleave
