#include "gui/widgets/probe_chart.hpp"

#include <fmt/format.h>
#include <imgui_internal.h>

#include <algorithm>
#include <cfloat>
#include <cmath>
#include <string>
#include <utility>
#include <vector>

#include "gui/widgets/numbers.hpp"
#include "gui/widgets/widgets.hpp"

namespace cleave::ui {
namespace {

/// Says where a chart is drawn, and how large its text is.
struct ChartFrame {
    ImDrawList* canvas;
    ImVec2 low, high;
    FontFace words, numbers;
    float line;  ///< This is the height of the text.
    ImU32 background;
};

/// Returns the face's font, or the usual font if the face lacks one of the text's characters.
ImFont* font_for(FontFace face, const std::string& text) {
    const auto& fonts = ImGui::GetIO().Fonts->Fonts;
    ImFont* font = fonts[static_cast<int>(face)];
    for (const char* rest = text.c_str(); *rest != 0;) {
        unsigned int character = 0;
        rest += ImTextCharFromUtf8(&character, rest, nullptr);
        if (font->FindGlyphNoFallback(static_cast<ImWchar>(character)) == nullptr)
            return fonts[static_cast<int>(FontFace::Sans)];
    }
    return font;
}

/// Draws one piece of a chart's text.
class ChartText {
public:
    ChartText(FontFace face, float size, std::string text)
        : font_(font_for(face, text)), size_(size), text_(std::move(text)) {}

    float width() const { return font_->CalcTextSizeA(size_, FLT_MAX, 0, text_.c_str()).x; }

    /// Cuts the text short with an ellipsis if it is wider than `allowed`.
    ChartText& within(float allowed) {
        for (std::string kept = text_; width() > allowed && !kept.empty(); text_ = kept + "…") {
            // A character of UTF-8 may have several bytes, which must go together.
            while (kept.size() > 1 && (kept.back() & 0xc0) == 0x80) kept.pop_back();
            kept.pop_back();
        }
        return *this;
    }

    void draw(ImDrawList* canvas, float x, float y, ImU32 colour) const {
        canvas->AddText(font_, size_, {std::round(x), std::round(y)}, colour, text_.c_str());
    }

private:
    ImFont* font_;
    float size_;
    std::string text_;
};

Range finite_range_of(const ProbeHistory& history, std::size_t column) {
    Range range = Range::none();
    for (const ProbeRow& row : history.rows())
        if (const double value = row.values[column]; std::isfinite(value)) range.include({value, value});
    return range;
}

std::string probe_value_text(double value, Range range) {
    if (std::isnan(value)) return "NaN";
    return number_text(value, range.is_empty() || std::isinf(value) ? 0 : range.high - range.low);
}

// Each column of pixels is filled from the least to the greatest value in it, so that no peak is lost however
// many rows there are. A value that is not finite leaves a gap.
void draw_curve(const ChartFrame& frame, ImVec2 low, ImVec2 high, const ProbeHistory& history,
                std::size_t column, Range range) {
    const auto& rows = history.rows();
    const double start = rows.front().time, duration = rows.back().time - start;
    const float thickness = std::max(1.0f, std::round(frame.line / 14));
    const int last = std::max(0, static_cast<int>(high.x - low.x - thickness));
    std::vector<Range> spans(last + 1, Range::none());
    int left = 0;
    double before = NAN;
    for (const ProbeRow& row : rows) {
        const double share = duration > 0 ? std::clamp((row.time - start) / duration, 0.0, 1.0) : 1;
        const int right = std::max(left, static_cast<int>(std::lround(share * last)));
        const double value = row.values[column];
        if (std::isfinite(value)) spans[right].include({value, value});
        for (int x = left; x < right && std::isfinite(before) && std::isfinite(value); ++x) {
            const auto at = [&](int place) {
                return std::lerp(before, value, 1.0 * (place - left) / (right - left));
            };
            spans[x].include({std::min(at(x), at(x + 1)), std::max(at(x), at(x + 1))});
        }
        left = right;
        before = value;
    }
    const auto y_of = [&](double value) {
        const double share = range.high > range.low ? (value - range.low) / (range.high - range.low) : 0.5;
        return std::lerp(high.y - thickness, low.y, static_cast<float>(share));
    };
    for (int x = 0; x <= last; ++x)
        if (const float from = low.x + static_cast<float>(x); !spans[x].is_empty())
            frame.canvas->AddRectFilled({from, std::round(y_of(spans[x].high))},
                                        {from + thickness, std::round(y_of(spans[x].low)) + thickness},
                                        distinct_colour(column));
}

void draw_chart(const ChartFrame& frame, const ProbeHistory& history, std::size_t column) {
    const ProbeColumn& probe = history.columns()[column];
    const auto& rows = history.rows();
    const Range range = finite_range_of(history, column);
    const float margin = std::round(frame.line / 3), small = std::round(frame.line * 0.85f);
    const float left = frame.low.x + margin, right = frame.high.x - margin, top = frame.low.y + margin,
                bottom = frame.high.y - margin;
    frame.canvas->AddRectFilled(frame.low, frame.high, frame.background, margin);

    const ChartText latest(frame.numbers, frame.line,
                           rows.empty() ? "–" : probe_value_text(rows.back().values[column], range));
    const float for_words = right - left - latest.width() - 3 * margin;
    ChartText name(frame.words, frame.line, probe.name), unit(frame.words, frame.line, probe.unit);
    unit.within(std::max(for_words / 2, for_words - name.width()));
    name.within(for_words - unit.width()).draw(frame.canvas, left, top, colour::text);
    unit.draw(frame.canvas, right - unit.width(), top, colour::dim);
    latest.draw(frame.canvas, right - unit.width() - (probe.unit.empty() ? 0 : margin) - latest.width(), top,
                rows.empty() || std::isfinite(rows.back().values[column]) ? colour::text : colour::warning);
    if (range.is_empty()) return;

    // The labels get a width that seldom changes, so that the curve does not jitter.
    const ChartText greatest(frame.numbers, small, probe_value_text(range.high, range)),
        least(frame.numbers, small, probe_value_text(range.low, range));
    const float labels =
        std::max({greatest.width(), least.width(), ChartText(frame.numbers, small, "-0.00000").width()});
    const ImVec2 low{std::round(left + labels + margin), top + frame.line + margin},
        high{right, bottom - small};
    greatest.draw(frame.canvas, left + labels - greatest.width(), low.y - small / 4, colour::dim);
    least.draw(frame.canvas, left + labels - least.width(), high.y - small * 3 / 4, colour::dim);
    frame.canvas->AddRectFilled({low.x, high.y}, {high.x, high.y + 1}, colour::border);
    const ChartText first(frame.numbers, small, fmt::format("{:.1f} s", rows.front().time)),
        last(frame.numbers, small, fmt::format("{:.1f} s", rows.back().time));
    if (first.width() + margin + last.width() < high.x - low.x)
        first.draw(frame.canvas, low.x, high.y + 2, colour::dim);
    last.draw(frame.canvas, right - last.width(), high.y + 2, colour::dim);
    draw_curve(frame, low, high, history, column, range);
}

}  // namespace

void probe_charts(const ProbeHistory& history) {
    for (std::size_t column = 0; column < history.columns().size(); ++column) {
        ImGui::Dummy({ImGui::GetContentRegionAvail().x, px(84)});
        if (!ImGui::IsItemVisible()) continue;
        draw_chart({ImGui::GetWindowDrawList(), ImGui::GetItemRectMin(), ImGui::GetItemRectMax(),
                    FontFace::Sans, FontFace::Mono, ImGui::GetFontSize(), colour::well},
                   history, column);
        const ProbeColumn& probe = history.columns()[column];
        tooltip(probe.unit.empty() ? probe.name : fmt::format("{}, in {}", probe.name, probe.unit));
    }
}

void probe_charts_in_show(const ProbeHistory& history, Size window) {
    const auto width = static_cast<float>(window.width), height = static_cast<float>(window.height);
    const float line = std::round(std::max(14.0f, std::min(width / 80, height / 45)));
    const ImVec2 size{std::min(18 * line, width - 2 * line), 7 * line};
    const bool is_large = line > 20;
    float left = line;
    for (std::size_t column = 0; column < history.columns().size() && left + size.x < width; ++column) {
        draw_chart({ImGui::GetBackgroundDrawList(),
                    {left, height - line - size.y},
                    {left + size.x, height - line},
                    is_large ? FontFace::Poster : FontFace::Sans,
                    is_large ? FontFace::Poster : FontFace::Mono,
                    line,
                    with_alpha(colour::well, 0.94f)},
                   history, column);
        left += size.x + line;
    }
}

}  // namespace cleave::ui
