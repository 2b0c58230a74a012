#include "compiler/plot/axes.hpp"

#include <algorithm>
#include <cmath>
#include <span>

namespace cleave {
namespace {

constexpr float label_opacity = 0.7f, tick_opacity = 0.45f;

bool has_x(const PlotData& plot_data) {
    return plot_data.series && !plot_data.series->x.empty();
}

Range x_range(const PlotData& plot_data) {
    if (has_x(plot_data)) return {plot_data.series->x.front(), plot_data.series->x.back()};
    return {0, plot_data.samples - 1.0};
}

/// Returns the index of the sample at that share of the x axis. The index is fractional between two samples.
double sample_at(const PlotData& plot_data, double share) {
    if (!has_x(plot_data) || share == 0 || share == 1) return share * (plot_data.samples - 1);
    const std::vector<double>& x = plot_data.series->x;
    const double wanted = std::lerp(x.front(), x.back(), share);
    const auto next = std::ranges::upper_bound(x, wanted);
    if (next == x.end()) return plot_data.samples - 1;
    const double between = (wanted / 2 - next[-1] / 2) / (next[0] / 2 - next[-1] / 2);
    return (static_cast<double>(next - x.begin() - 1) + between) / static_cast<double>(x.size() - 1) *
           (plot_data.samples - 1);
}

/// Returns the position in the row for each part of a pixel. The whole part and the fraction are stored
/// separately, because one float cannot hold both in a long row.
std::vector<float> places_across(const PlotData& plot_data, int pixels) {
    const int parts = Axes::parts_per_pixel * pixels;
    std::vector<float> places;
    places.reserve(2 * static_cast<std::size_t>(parts + 1));
    for (int i = 0; i <= parts; ++i) {
        const double sample = sample_at(plot_data, static_cast<double>(i) / parts);
        const double place = std::clamp((sample + 0.5) * plot_data.length / plot_data.samples - 0.5, 0.0,
                                        plot_data.length - 1.0);
        const double whole = std::floor(place + 1e-7);
        places.insert(places.end(),
                      {static_cast<float>(whole), static_cast<float>(std::max(0.0, place - whole))});
    }
    return places;
}

/// Marks a grid line in `rules`, which has an entry for each column or for each row. The line is one pixel
/// thick, or thicker in a large picture.
void mark_grid_line(std::span<float> rules, double place, float zoom) {
    const int thickness = static_cast<int>(zoom),
              first = static_cast<int>(std::floor(place - (thickness - 1) / 2.0));
    for (int i = std::max(first, 0); i < std::min<std::ptrdiff_t>(first + thickness, std::ssize(rules)); ++i)
        rules[i] = 1;
}

/// Returns a layout without labels. The curve and the colour strip fill the picture, with a grid line at each
/// quarter.
Axes unlabelled_axes(Size size) {
    const int bottom = size.height - std::max(1, size.height / 10);
    Axes axes{.right = size.width,
              .bottom = bottom,
              .strip_end = size.height,
              .end = size.width,
              .foot = 0.9f * static_cast<float>(bottom),
              .head = 0.1f * static_cast<float>(bottom),
              .zoom = std::max(1.0f, static_cast<float>(size.height) / 720),
              .rules = std::vector<float>(size.width + size.height),
              .ink = {size}};
    for (int quarter = 0; quarter <= 4; ++quarter)
        mark_grid_line(std::span(axes.rules).subspan(size.width),
                       std::lerp(axes.head, axes.foot, quarter / 4.0), axes.zoom);
    return axes;
}

/// Reserves space for the labels around the curve, and draws them. Lengths are given in ems.
class AxisLabeller {
public:
    AxisLabeller(const PlotData& plot_data, std::string font_file)
        : plot_data_(plot_data),
          size_(plot_data.picture),
          em_(std::clamp(std::min(size_.height / 45, size_.width / 64), 11, 160)),
          font_(std::move(font_file), em_),
          axes_(unlabelled_axes(size_)) {}

    /// Returns the layout, or nothing if the labels would leave too little space for the curve.
    std::optional<Axes> lay_out(std::optional<Range> limits) {
        const std::string y_name =
            plot_data_.series && plot_data_.units.input ? plot_data_.series->y_name : "";
        const bool has_names = size_.height >= pixels(16);
        std::ranges::fill(axes_.rules, 0.0f);
        axes_.top = pixels(has_names && !y_name.empty() ? 2.7 : 1);
        axes_.strip_end = size_.height - pixels(has_names ? 3.8 : 2.2);
        axes_.bottom = axes_.strip_end - pixels(0.6);
        const int inset = std::max(pixels(0.5), (axes_.bottom - axes_.top) / 25);
        axes_.head = static_cast<float>(axes_.top + inset) + 0.5f;
        axes_.foot = static_cast<float>(axes_.bottom - inset) - 0.5f;

        if (limits) limits = plot_data_.units.true_range(*limits);
        if (limits) choose_y_ticks(*limits);
        axes_.left = pixels(1.5) + static_cast<int>(widest(axes_.y_ticks));
        axes_.right = size_.width - pixels(1.5);
        if (axes_.right - axes_.left < size_.width / 3) return std::nullopt;
        axes_.start = axes_.left + pixels(0.5);
        axes_.end = axes_.right - pixels(0.5);
        choose_x_ticks();

        if (limits) label_y(*limits);
        label_x();
        if (has_names) {
            font_.draw(y_name, pixels(0.9), pixels(1.8), size_.width - pixels(2), axes_.ink);
            draw_x_name();
        }
        return std::move(axes_);
    }

private:
    int pixels(double ems) const { return static_cast<int>(std::lround(ems * em_)); }

    double widest(const Ticks& ticks) const {
        double width = 0;
        for (const Ticks::Tick& tick : ticks.all) width = std::max(width, font_.width_of(tick.label));
        return width;
    }

    // A short axis could get fewer than two ticks, so the spacing is reduced until it has two.
    void choose_y_ticks(Range limits) {
        const double per_pixel = std::abs(limits.high - limits.low) / (axes_.foot - axes_.head),
                     spare = per_pixel * (axes_.head - static_cast<float>(axes_.top) - 1);
        const Range shown{std::min(limits.low, limits.high) - spare,
                          std::max(limits.low, limits.high) + spare};
        for (const double spacing : {3.0, 2.0, 1.2}) {
            axes_.y_ticks = ticks_of(shown, per_pixel * pixels(spacing));
            if (axes_.y_ticks.all.size() >= 2) return;
        }
    }

    void choose_x_ticks() {
        const Range range = x_range(plot_data_);
        const double per_pixel = (range.high - range.low) / (axes_.end - axes_.start);
        const Series::Scale scale = has_x(plot_data_) ? plot_data_.series->scale : Series::Scale::Number;
        for (int spacing = pixels(4.5); spacing < 2 * size_.width; spacing += spacing / 4) {
            Ticks ticks = ticks_of(range, std::max(spacing * per_pixel, finest_step()), scale);
            if (ticks.all.empty() && !axes_.x_ticks.all.empty()) return;
            axes_.x_ticks = std::move(ticks);
            const auto are_crowded = [&](const Ticks::Tick& one, const Ticks::Tick& next) {
                return (next.value - one.value) / per_pixel <
                       (font_.width_of(one.label) + font_.width_of(next.label)) / 2 + pixels(1.5);
            };
            if (std::ranges::adjacent_find(axes_.x_ticks.all, are_crowded) == axes_.x_ticks.all.end()) return;
        }
    }

    /// Returns the smallest useful distance between x ticks. No tick should fall between whole numbers, such
    /// as years, or between dates that have no time of day.
    double finest_step() const {
        if (!has_x(plot_data_)) return 1;
        const Series& series = *plot_data_.series;
        const std::span first = std::span(series.x).first(std::min<std::size_t>(series.x.size(), 100));
        const auto are_multiples = [&](double unit) {
            return std::ranges::all_of(first, [&](double x) { return std::fmod(x, unit) == 0; });
        };
        if (series.scale == Series::Scale::Number || !are_multiples(day_s)) return are_multiples(1) ? 1 : 0;
        const auto is_within_a_month = [](double one, double next) {
            return next > one && next - one < 28 * day_s;
        };
        return first.size() < 2 || std::ranges::adjacent_find(first, is_within_a_month) != first.end()
                   ? day_s
                   : 28 * day_s;
    }

    void label_y(Range limits) {
        for (const auto& [value, label] : axes_.y_ticks.all) {
            const double share = limits.low == limits.high
                                     ? 0.5
                                     : (value - limits.low) / (limits.high - limits.low),
                         y = std::lerp(axes_.foot, axes_.head, share);
            mark_grid_line(std::span(axes_.rules).subspan(size_.width), y, axes_.zoom);
            draw_label(label, axes_.left - pixels(0.6) - font_.width_of(label),
                       static_cast<int>(y + 0.5 + 0.36 * em_));
        }
    }

    void label_x() {
        const Range range = x_range(plot_data_);
        double taken = 0;  // the right edge of the labels so far
        for (const auto& [value, label] : axes_.x_ticks.all) {
            const double share =
                             range.low == range.high ? 0.5 : (value - range.low) / (range.high - range.low),
                         x = std::lerp(axes_.start, axes_.end, share), width = font_.width_of(label),
                         left = std::max(2.0, std::min(x - width / 2, size_.width - width - 2));
            mark_grid_line(std::span(axes_.rules).first(size_.width), x, axes_.zoom);
            if (left < taken) continue;
            draw_label(label, left, axes_.strip_end + pixels(1.45));
            taken = left + width + pixels(0.5);
        }
        for (int x = axes_.left; x < axes_.right; ++x)
            for (int y = 0; axes_.rules[x] > 0 && y < pixels(0.35); ++y)
                axes_.ink.add(x, axes_.strip_end + y, tick_opacity);
    }

    void draw_x_name() {
        std::string name = has_x(plot_data_) ? plot_data_.series->x_name : "sample";
        if (!axes_.x_ticks.day.empty()) name += (name.empty() ? "" : ", ") + axes_.x_ticks.day;
        const double max_width = axes_.right - axes_.left;
        font_.draw(name, axes_.left + std::max(0.0, max_width - font_.width_of(name)) / 2,
                   axes_.strip_end + pixels(2.95), max_width, axes_.ink);
    }

    void draw_label(const std::string& label, double left, int baseline) {
        font_.draw(label, left, baseline, size_.width, axes_.ink, label_opacity);
    }

    const PlotData& plot_data_;
    Size size_;
    int em_;
    Font font_;
    Axes axes_;
};

}  // namespace

Axes lay_out_axes(const PlotData& plot_data, std::optional<Range> limits, std::string font_file) {
    constexpr Size min_size{160, 120};
    constexpr int max_labelled_side = 1 << 15;  // beyond this, the labels' mask alone would fill a device
    const Size size = plot_data.picture;
    std::optional<Axes> labelled;
    if (!font_file.empty() && size.width >= min_size.width && size.height >= min_size.height &&
        std::max(size.width, size.height) <= max_labelled_side)
        labelled = AxisLabeller(plot_data, std::move(font_file)).lay_out(limits);
    Axes axes = labelled ? std::move(*labelled) : unlabelled_axes(size);
    axes.places = places_across(plot_data, axes.end - axes.start);
    return axes;
}

}  // namespace cleave
