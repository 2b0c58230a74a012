#include "gui/widgets/table_view.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <vector>

#include "gui/widgets/text_layout.hpp"
#include "gui/widgets/widgets.hpp"

namespace cleave::ui {
namespace {

using CellRows = std::vector<std::vector<TextLayout>>;

float total_of(const std::vector<float>& lengths) {
    return std::accumulate(lengths.begin(), lengths.end(), 0.0f);
}

/// Each column gets its widest word. What is left goes first to the columns that need the least more to stay
/// on one line, so that only long text wraps.
std::vector<float> column_widths(const CellRows& rows, std::size_t columns, float available) {
    std::vector<float> widths(columns), wanted(columns);
    for (const auto& row : rows) {
        for (std::size_t i = 0; i < columns; ++i) {
            widths[i] = std::max(widths[i], row[i].least_width());
            wanted[i] = std::max(wanted[i], std::ceil(row[i].full_width()));
        }
    }
    std::vector<std::size_t> order(columns);
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, {}, [&](std::size_t i) { return wanted[i] - widths[i]; });
    for (std::size_t waiting = columns; const std::size_t i : order) {
        const float share = std::max(0.0f, available - total_of(widths)) / static_cast<float>(waiting--);
        widths[i] = std::min(wanted[i], widths[i] + std::floor(share));
    }
    return widths;
}

float share_for(MarkdownTable::Alignment alignment) {
    return alignment == MarkdownTable::Alignment::Right    ? 1
           : alignment == MarkdownTable::Alignment::Centre ? 0.5f
                                                           : 0;
}

}  // namespace

void draw_table(const MarkdownTable& table) {
    CellRows rows;
    for (const auto& cells : table.rows) {
        const FontFace face = rows.empty() ? FontFace::Bold : FontFace::Sans;
        auto& row = rows.emplace_back();
        for (const StyledText& cell : cells) row.emplace_back(cell, face, px(19));
    }
    const ImVec2 inset{px(8), px(4)};
    const std::size_t columns = table.columns.size();
    const float available = ImGui::GetContentRegionAvail().x,
                insets = 2 * inset.x * static_cast<float>(columns);
    const std::vector<float> widths = column_widths(rows, columns, available - insets);
    std::vector<float> heights(rows.size());
    for (std::size_t y = 0; y < rows.size(); ++y)
        for (std::size_t x = 0; x < columns; ++x)
            heights[y] =
                std::max(heights[y], rows[y][x].wrap(widths[x], share_for(table.columns[x])) + 2 * inset.y);

    const ImVec2 size{total_of(widths) + insets, total_of(heights)};
    const bool scrolls = size.x > available;
    if (scrolls)
        ImGui::BeginChild("table", {0, size.y + ImGui::GetStyle().ScrollbarSize}, false,
                          ImGuiWindowFlags_HorizontalScrollbar);
    ImDrawList* canvas = ImGui::GetWindowDrawList();
    ImVec2 low = ImGui::GetCursorScreenPos();
    for (std::size_t y = 0; y < rows.size(); low.y += heights[y++]) {
        const ImVec2 high{low.x + size.x, low.y + heights[y]};
        if (!ImGui::IsRectVisible(low, high)) continue;
        if (y == 0) canvas->AddRectFilled(low, high, colour::field);
        canvas->AddRectFilled({low.x, high.y - px(1)}, high, colour::border);
        ImVec2 corner{low.x + inset.x, low.y + inset.y};
        for (std::size_t x = 0; x < columns; corner.x += widths[x++] + 2 * inset.x) rows[y][x].draw(corner);
    }
    ImGui::Dummy(size);
    if (scrolls) ImGui::EndChild();
}

}  // namespace cleave::ui
