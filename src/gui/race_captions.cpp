#include "gui/race_captions.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <string>
#include <vector>

#include "core/image/viewport.hpp"
#include "gui/widgets/theme.hpp"

namespace cleave::ui {
namespace {

struct CaptionLine {
    std::string words;
    float size;  ///< This is a multiple of the normal line height.
    ImU32 colour;
};

std::string rate_text(double ms) {
    return fmt::format("{:.{}f} fps", 1000 / ms, ms > 100 ? 1 : 0);
}

std::vector<CaptionLine> lines_of(const DeviceRace::Side& side, const DeviceRace::Side& other) {
    if (side.kernels_ms <= 0) return {{side.device, 1, colour::dim}, {"Starting…", 2, colour::text}};
    const double whole_ms = side.kernels_ms + side.transfer_ms,
                 others_ms = other.kernels_ms + other.transfer_ms;
    std::vector<CaptionLine> lines{
        {side.device, 1, colour::dim},
        {rate_text(whole_ms), 2, colour::text},
        {fmt::format("{} without transfers; {:.0f} shown", rate_text(side.kernels_ms), side.shown_fps), 1,
         colour::dim}};
    if (other.kernels_ms > 0 && whole_ms < others_ms) {
        lines[1].words += fmt::format("   {:.1f}× as fast", others_ms / whole_ms);
        lines[2].words =
            fmt::format("{} and {:.1f}× without transfers; {:.0f} shown", rate_text(side.kernels_ms),
                        other.kernels_ms / side.kernels_ms, side.shown_fps);
    }
    return lines;
}

void draw_caption(const std::vector<CaptionLine>& lines, Rect half) {
    const float width = static_cast<float>(half.size.width) / density();
    const float line = std::round(std::max(12.0f, width / 28)), margin = std::round(line / 2);
    const ImVec2 low = in_units(half.x, half.y);
    float height = 2 * margin;
    for (const CaptionLine& each : lines) height += each.size * line;

    ImDrawList* canvas = ImGui::GetBackgroundDrawList();
    canvas->AddRectFilled(low, {low.x + width, low.y + height}, IM_COL32(12, 13, 15, 215));
    canvas->PushClipRect(low, {low.x + width - margin, low.y + height});
    ImVec2 at{low.x + margin, low.y + margin};
    for (const auto& [words, size, colour] : lines) {
        const FontFace face = size * line * density() > 20 ? FontFace::Poster : FontFace::Sans;
        canvas->AddText(ImGui::GetIO().Fonts->Fonts[static_cast<int>(face)], size * line, at, colour,
                        words.c_str());
        at.y += size * line;
    }
    canvas->PopClipRect();
}

}  // namespace

void race_captions(const DeviceRace& race, Rect area) {
    for (const std::size_t side : {0, 1}) {
        std::vector<CaptionLine> lines = lines_of(race.sides.at(side), race.sides.at(1 - side));
        if (race.shares_cores)
            lines.push_back({"Both run on the same processor, and slow each other", 1, colour::warning});
        draw_caption(lines, half_of(area, side == 1));
    }
}

}  // namespace cleave::ui
