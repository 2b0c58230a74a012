#include "compiler/schedule/local_tiles.hpp"

#include <algorithm>
#include <array>

namespace cleave {
namespace {

constexpr double max_halo = 256;

int words_of(const LocalTiles::Tile& tile, const KernelLoop& loop) {
    return static_cast<int>(tile.area.size.area()) * loop.channels;
}

/// A tile reuses the memory of those that no later loop reads.
LocalTiles tiles_around(std::span<const KernelLoop> loops, Size size) {
    LocalTiles layout{size};
    for (std::size_t i = 0; i < loops.size(); ++i) {
        const Range across = loops[i].needed.across.offsets, down = loops[i].needed.down.offsets;
        LocalTiles::Tile tile{{static_cast<int>(across.low),
                               static_cast<int>(down.low),
                               {size.width + static_cast<int>(across.high - across.low),
                                size.height + static_cast<int>(down.high - down.low)}}};
        std::vector<std::pair<int, int>> taken;
        for (std::size_t earlier = 0; earlier < i; ++earlier) {
            const auto reads_it = [&](const KernelLoop& loop) {
                return !loop.reads_of(loops[earlier].kept).is_empty();
            };
            const LocalTiles::Tile& other = layout.tiles[earlier];
            if (std::ranges::any_of(loops.subspan(i), reads_it))
                taken.emplace_back(other.offset, other.offset + words_of(other, loops[earlier]));
        }
        std::ranges::sort(taken);
        for (const auto& [first, end] : taken)
            if (tile.offset + words_of(tile, loops[i]) > first) tile.offset = std::max(tile.offset, end);
        layout.words = std::max(layout.words, tile.offset + words_of(tile, loops[i]));
        layout.tiles.push_back(tile);
    }
    return layout;
}

}  // namespace

std::optional<LocalTiles> lay_out_tiles(std::span<const KernelLoop> loops, const PlanOptions& options) {
    const auto has_a_tile = [&](const KernelLoop& loop) {
        return loop.size == loops.back().size && !loop.needed.is_scaled() &&
               std::max(loop.needed.across.count(), loop.needed.down.count()) <= max_halo;
    };
    if (!std::ranges::all_of(loops, has_a_tile)) return std::nullopt;
    // With less memory for each, more work-groups run at once. The driver needs a little for itself.
    const std::size_t most = std::min<std::size_t>(options.local_memory, 48 << 10) - 256;
    const std::array<Size, 5> sizes{{{32, 32}, {32, 16}, {32, 8}, {16, 8}, {8, 8}}};
    for (const Size size : sizes) {
        const std::size_t limit = size.height > 16 ? std::min<std::size_t>(most, 24 << 10) : most;
        if (LocalTiles layout = tiles_around(loops, size); layout.words * sizeof(float) <= limit)
            return layout;
    }
    return std::nullopt;
}

}  // namespace cleave
