#include "compiler/schedule/loops/local_tiles.hpp"

#include <algorithm>
#include <array>
#include <numeric>
#include <set>

namespace cleave {
namespace {

constexpr double max_halo = 256;

/// Returns the smallest free array that holds the words, or else the largest free one, or else a new one.
int array_for(int words, const std::set<int>& taken, std::vector<int>& array_words) {
    const auto misfit = [&](int array) {
        return std::pair(array_words[array] < words, std::abs(array_words[array] - words));
    };
    const auto count = static_cast<int>(array_words.size());
    int best = count;
    for (int array = 0; array < count; ++array)
        if (!taken.contains(array) && (best == count || misfit(array) < misfit(best))) best = array;
    if (best == count) array_words.push_back(0);
    array_words[best] = std::max(array_words[best], words);
    return best;
}

/// A tile reuses the array of one that no later loop reads.
LocalTiles tiles_around(std::span<const KernelLoop> loops, Size size) {
    LocalTiles layout{size};
    for (std::size_t i = 0; i < loops.size(); ++i) {
        const Range across = loops[i].needed.across.offsets, down = loops[i].needed.down.offsets;
        LocalTiles::Tile tile{{static_cast<int>(across.low),
                               static_cast<int>(down.low),
                               {size.width + static_cast<int>(across.high - across.low),
                                size.height + static_cast<int>(down.high - down.low)}}};
        std::set<int> taken;
        for (std::size_t earlier = 0; earlier < i; ++earlier) {
            const auto reads_it = [&](const KernelLoop& loop) {
                return !loop.reads_of(loops[earlier].kept).is_empty();
            };
            if (std::ranges::any_of(loops.subspan(i), reads_it)) taken.insert(layout.tiles[earlier].array);
        }
        if (const int words = static_cast<int>(tile.area.size.area()) * loops[i].channels; words > 0)
            tile.array = array_for(words, taken, layout.array_words);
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
        LocalTiles layout = tiles_around(loops, size);
        if (std::reduce(layout.array_words.begin(), layout.array_words.end()) * sizeof(float) <= limit)
            return layout;
    }
    return std::nullopt;
}

}  // namespace cleave
