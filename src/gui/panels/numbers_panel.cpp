#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <limits>
#include <string>

#include "gui/panels/panels.hpp"
#include "gui/shortcuts.hpp"
#include "gui/widgets/widgets.hpp"
#include "lessons/lesson.hpp"

namespace cleave::ui {
namespace {

/// A GridMetrics gives the sizes that all the arrays share, so that their columns line up.
struct GridMetrics {
    float cell = 0, margin = 0;
    int columns = 1;
};

template <typename Visit>
void for_each_value(const ArrayExcerpt& array, Visit visit) {
    for (int y = 0; y < array.values.size.height; ++y)
        for (int x = 0; x < array.values.size.width; ++x)
            for (int channel = 0; channel < array.values.channels; ++channel) visit(x, y, channel);
}

GridMetrics grid_metrics(const std::vector<ArrayExcerpt>& arrays) {
    const ScopedFont mono(FontFace::Mono);
    std::size_t letters = 2;
    int widest = 1, tallest = 1;
    for (const ArrayExcerpt& array : arrays) {
        for_each_value(array, [&](int x, int y, int channel) {
            letters = std::max(letters, array.text_at(x, y, channel).size());
        });
        widest = std::max(widest, array.values.size.width);
        tallest = std::max(tallest, array.values.size.height);
    }
    letters = std::max(letters, std::to_string(widest - 1).size());
    const float margin = tallest > 1 ? text_width(std::to_string(tallest - 1)) + px(8) : 0,
                available = ImGui::GetContentRegionAvail().x - margin,
                least = text_width(std::string(letters, '0')) + px(10);
    int columns = std::max(1, static_cast<int>(available / least));
    // Rows that are too long continue below, at a round index.
    columns = columns >= widest ? widest : static_cast<int>(std::bit_floor(static_cast<unsigned>(columns)));
    return {std::clamp(std::floor(available / static_cast<float>(columns)), least, std::max(least, px(56))),
            margin, columns};
}

Range finite_range_of(const ArrayExcerpt& array) {
    Range range{std::numeric_limits<double>::max(), std::numeric_limits<double>::lowest()};
    for_each_value(array, [&](int x, int y, int channel) {
        if (const double value = array.at(x, y, channel); std::isfinite(value))
            range = {std::min(range.low, value), std::max(range.high, value)};
    });
    return range;
}

/// A cell of one channel is bluer the greater its value is, so that a pattern shows at a glance.
void draw_cell(const ArrayExcerpt& array, int x, int y, Range range, ImVec2 low, ImVec2 size) {
    const ImVec2 high{low.x + size.x - px(1), low.y + size.y - px(1)};
    if (!ImGui::IsRectVisible(low, high)) return;
    const int channels = array.values.channels;
    ImDrawList* canvas = ImGui::GetWindowDrawList();
    canvas->AddRectFilled(low, high, colour::field);
    if (const double share = (array.at(x, y, 0) - range.low) / (range.high - range.low);
        channels == 1 && std::isfinite(share))
        canvas->AddRectFilled(low, high, with_alpha(colour::accent, static_cast<float>(share)));
    for (int channel = 0; channel < channels; ++channel) {
        const std::string label = array.text_at(x, y, channel);
        draw_text({high.x - px(4) - text_width(label),
                   low.y + px(3) + static_cast<float>(channel) * ImGui::GetTextLineHeight()},
                  label,
                  !std::isfinite(array.at(x, y, channel)) ? colour::error
                  : channels == 1                         ? colour::text
                                                          : colour::channels.at(channel));
    }
}

void array_grid(const ArrayExcerpt& array, const GridMetrics& metrics) {
    const ScopedFont mono(FontFace::Mono);
    const auto [width, height] = array.values.size;
    const Range range = finite_range_of(array);
    const float line = ImGui::GetTextLineHeight();
    const ImVec2 cell{metrics.cell, static_cast<float>(array.values.channels) * line + px(7)};
    const auto draw_index = [](int index, float right, float top) {
        const std::string label = std::to_string(index);
        draw_text({right - px(5) - text_width(label), top}, label, colour::dim);
    };
    for (int first = 0; first < width; first += metrics.columns) {
        const ImVec2 corner = ImGui::GetCursorScreenPos();
        const auto corner_of = [&](int x, int y) {
            return ImVec2{corner.x + metrics.margin + static_cast<float>(x - first) * cell.x,
                          corner.y + line + static_cast<float>(y) * cell.y};
        };
        for (int y = 0; y < height && height > 1; ++y)
            draw_index(y, corner_of(first, y).x, corner_of(first, y).y + px(3));
        for (int x = first; x < std::min(width, first + metrics.columns); ++x) {
            draw_index(x, corner_of(x + 1, 0).x, corner.y);
            for (int y = 0; y < height; ++y) draw_cell(array, x, y, range, corner_of(x, y), cell);
        }
        ImGui::Dummy({1, corner_of(first, height).y - corner.y});
    }
}

void array_heading(const ArrayExcerpt& array) {
    const Size shown = array.values.size;
    std::string about = fmt::format("{} × {}", array.whole.width, array.whole.height);
    if (shown != array.whole)
        about = fmt::format("the first {} × {} of {}", shown.width, shown.height, about);
    bold(array.name);
    ImGui::SameLine();
    text(about, colour::dim);
}

/// A lesson opens with numbers if its picture alone would not tell the learner what was computed.
bool needs_numbers(const PanelContent& content) {
    const LessonInfo& info = lesson_info_of(content.chain);
    if (!info.lesson && !info.exercise && info.answers.empty()) return false;
    if (content.graph->back().format != Format::Float && !is_integer_format(content.graph->back().format) &&
        !is_data(content.graph->back().format))
        return false;
    const bool is_far_from_tones = content.contrast &&
                                   (content.contrast->low < -2 || content.contrast->high > 2) &&
                                   content.view_settings.contrast != ViewSettings::Contrast::Manual;
    return content.plan->size.area() <= max_small_array || (is_far_from_tones && content.chain.sample);
}

}  // namespace

bool shows_numbers(const PanelContent& content, const LayoutState& layout) {
    if (content.plan == nullptr) return false;
    const auto chosen = layout.numbers_shown.find(content.pipeline);
    return chosen != layout.numbers_shown.end() ? chosen->second : needs_numbers(content);
}

void numbers_panel(const PanelContent& content, LayoutState& layout) {
    const std::vector<ArrayExcerpt>& arrays = content.inspection.arrays;
    const ImVec2 corner = ImGui::GetCursorPos();
    const float button = px(48);
    ImGui::SetCursorPosX(corner.x + ImGui::GetContentRegionAvail().x - button);
    if (quiet_button("Hide", button, hint(KeyCommand::Numbers)))
        layout.numbers_shown[content.pipeline] = false;
    ImGui::SetCursorPos(corner);
    if (arrays.empty()) return text("–", colour::dim);
    const GridMetrics metrics = grid_metrics(arrays);
    for (const ArrayExcerpt& array : arrays) {
        array_heading(array);
        array_grid(array, metrics);
        ImGui::Spacing();
    }
}

}  // namespace cleave::ui
