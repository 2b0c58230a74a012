#include <algorithm>
#include <array>
#include <bit>
#include <cmath>

#include "gui/warps/warp_parts.hpp"
#include "gui/warps/warp_words.hpp"
#include "lessons/warp_steps.hpp"

// This file draws the sectors of global memory, or the banks of local memory, that one access touches.
namespace cleave::ui {
namespace {

/// A DrawnUnit is a sector or a word, with its place in the diagram.
struct DrawnUnit {
    TouchedUnit unit;
    ImVec2 low, high;
};

/// The part of a grid that is left between the lines from the lanes and the caption.
struct MemoryBand {
    float top, bottom;

    explicit MemoryBand(const LaneGrid& grid) {
        bottom = grid.high.y - ImGui::GetTextLineHeight() - px(2);
        top = grid.low.y + std::clamp(std::round((bottom - grid.low.y) * 0.3f), px(8), px(48));
        bottom = std::max(bottom, top + px(8));
    }
};

const DrawnUnit* unit_under_mouse(const std::vector<DrawnUnit>& drawn) {
    const auto found = std::ranges::find_if(drawn, [](const DrawnUnit& each) {
        return is_pointed_at(each.low, {each.high.x + px(2), each.high.y + 1});
    });
    return found != drawn.end() ? &*found : nullptr;
}

/// Joins each lane to the columns of its units, and outlines the units of the lanes in `pointed`.
void join_lanes(const std::vector<DrawnUnit>& drawn, const LaneGrid& grid, float top,
                model::WarpLanes pointed) {
    ImDrawList* canvas = ImGui::GetWindowDrawList();
    for (const auto& [unit, low, high] : drawn) {
        for (std::size_t lane = 0; lane < model::warp_size; ++lane)
            if (has_lane(unit.lanes, lane))
                canvas->AddLine({grid.middle_of(lane), grid.low.y}, {(low.x + high.x) / 2, top - 1},
                                has_lane(pointed, lane)
                                    ? colour::text
                                    : with_alpha(colour::lane_on, pointed != 0 ? 0.2f : 0.6f),
                                px(1));
        if ((unit.lanes & pointed) != 0)
            canvas->AddRect({low.x - 1, low.y - 1}, {high.x + 1, high.y + 1}, colour::text, 0, 0, px(1));
    }
}

/// Fills a sector's column, with its first byte at the top.
void draw_sector(const DrawnUnit& sector) {
    const auto y_of = [&](std::size_t byte) {
        return sector.low.y +
               std::round((sector.high.y - sector.low.y) * static_cast<float>(byte) / model::sector_bytes);
    };
    for (std::size_t byte = 0; byte < model::sector_bytes;) {
        const std::uint32_t rest = sector.unit.used_bytes >> byte;
        const bool is_used = (rest & 1) != 0;
        const std::size_t end =
            std::min(model::sector_bytes, byte + (is_used ? std::countr_one(rest) : std::countr_zero(rest)));
        ImGui::GetWindowDrawList()->AddRectFilled({sector.low.x, y_of(byte)}, {sector.high.x, y_of(end)},
                                                  is_used ? colour::lane_on : colour::wasted);
        byte = end;
    }
}

std::size_t bank_of(const TouchedUnit& word) {
    return static_cast<std::size_t>(word.index) % model::bank_count;
}

}  // namespace

// A sector is as wide as a lane, so that the width of the whole row shows how much is moved.
model::WarpLanes sector_diagram(const model::WarpStep& step, const LaneGrid& grid, model::WarpLanes pointed) {
    const MemoryBand band(grid);
    const std::vector<TouchedUnit> sectors = touched_units(step);
    const auto count = static_cast<float>(sectors.size());
    const float whole = grid.pitch * model::warp_size,
                pitch = std::min(grid.pitch, whole / std::max(1.0f, count));
    const LaneGrid row{{grid.low.x + std::round((whole - pitch * count) / 2), band.top}, grid.high, pitch};
    std::vector<DrawnUnit> drawn;
    for (std::size_t i = 0; i < sectors.size(); ++i) {
        drawn.push_back(
            {sectors[i], {row.x_of(i), band.top}, {std::max(row.x_of(i) + 1, row.right_of(i)), band.bottom}});
        draw_sector(drawn.back());
    }
    if (const DrawnUnit* sector = unit_under_mouse(drawn)) {
        pointed = sector->unit.lanes;
        show_tooltip(fmt::format("The sector at byte {} of `{}`\n{} of its 32 bytes are used, by {}",
                                 sector->unit.index * static_cast<std::int64_t>(model::sector_bytes),
                                 step.access->memory, std::popcount(sector->unit.used_bytes),
                                 lanes_in_words(pointed)));
    }
    join_lanes(drawn, grid, band.top, pointed);
    diagram_caption(grid, band.bottom + px(2), counted(sectors.size(), "sector") + " of global memory",
                    {{colour::lane_on, "used"}, {colour::wasted, "wasted"}});
    return pointed;
}

model::WarpLanes bank_diagram(const model::WarpStep& step, const LaneGrid& grid, model::WarpLanes pointed) {
    const MemoryBand band(grid);
    const std::vector<TouchedUnit> words = touched_units(step);
    std::array<int, model::bank_count> queues{};
    for (const TouchedUnit& word : words) ++queues.at(bank_of(word));
    const float turn = std::min(
        px(14), (band.bottom - band.top) / static_cast<float>(std::max(1, std::ranges::max(queues))));

    ImDrawList* canvas = ImGui::GetWindowDrawList();
    for (std::size_t bank = 0; bank < model::bank_count; ++bank)
        canvas->AddRectFilled({grid.x_of(bank), band.top}, {grid.right_of(bank), band.bottom}, colour::field);
    std::vector<DrawnUnit> drawn;
    queues = {};
    for (const TouchedUnit& word : words) {
        const int ahead = queues.at(bank_of(word))++;
        const float x = grid.x_of(bank_of(word)), y = band.top + turn * static_cast<float>(ahead);
        drawn.push_back({word,
                         {x, std::round(y)},
                         {grid.right_of(bank_of(word)), std::round(y + turn) - (turn < 2 ? 0.0f : 1.0f)}});
        canvas->AddRectFilled(drawn.back().low, drawn.back().high,
                              ahead == 0 ? colour::lane_on : colour::wasted);
    }
    if (const DrawnUnit* word = unit_under_mouse(drawn)) {
        pointed = word->unit.lanes;
        show_tooltip(fmt::format("Word {} of `{}`, for {}\nBank {} must serve {}", word->unit.index,
                                 step.access->memory, lanes_in_words(pointed), bank_of(word->unit),
                                 counted(queues.at(bank_of(word->unit)), "word")));
    }
    join_lanes(drawn, grid, band.top, pointed);
    diagram_caption(grid, band.bottom + px(2), "The 32 banks of local memory",
                    {{colour::lane_on, "served"}, {colour::wasted, "queuing"}});
    return pointed;
}

}  // namespace cleave::ui
