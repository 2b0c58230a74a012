#include "runtime/tile_runner.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <climits>
#include <cstdint>
#include <variant>

#include "core/error.hpp"
#include "core/overloaded.hpp"
#include "core/rounding.hpp"

namespace cleave {

TileRunner::TileRunner(const Executor& executor, const Plan& plan, const Launch& launch,
                       const Pictures& pictures)
    : executor_(executor),
      launch_(launch),
      resident_(resident_layouts(plan)),
      height_(launch.kernel().grouping.picture.height),
      rows_per_item_(launch.kernel().grouping.is_per_pixel ? 1
                                                           : launch.kernel().grouping.tile.value().height) {
    for (const Argument& argument : launch.kernel().arguments) {
        if (const auto* held = std::get_if<argument::RowsHeld>(&argument))
            parts_[held->buffer].whole = &pictures(held->buffer);
        if (const auto* read = std::get_if<argument::RowsRead>(&argument))
            parts_[read->buffer].rows_read = {executor.context(), CL_MEM_READ_WRITE, sizeof(cl_int2)};
    }
}

void TileRunner::run(const RunItems& run_items) {
    const int min_rows = rows_per_item_ * static_cast<int>(launch_.kernel().group_size.value()[1]);
    int rows = round_up_to_multiple(height_, min_rows);
    for (int top = 0; top < height_;) {
        if (run_tile({top, std::min(top + rows, height_)}, rows == min_rows, run_items))
            top += rows;
        else if (rows > min_rows)
            rows = round_up_to_multiple(rows / 2, min_rows);
        else
            throw Error(
                "'{}' cannot be made in tiles: for only {} of its rows it needs {}; try a smaller input",
                fmt::join(launch_.stages, "+"), std::min(rows, height_ - top),
                executor_.device().memory_limits().shortfall(layouts()));
    }
}

/// Runs one tile, or returns false if the tile is too large for the device.
bool TileRunner::run_tile(Rows tile, bool is_smallest, const RunItems& run_items) {
    const int items = round_up_to_multiple(ceil_div(tile.count(), rows_per_item_),
                                           static_cast<int>(launch_.kernel().group_size.value()[1]));
    guess_rows(tile);
    // The guess may be too wide, so the smallest tile is rejected only for the rows that it really reads.
    if (is_smallest && !executor_.device().memory_limits().holds(layouts()))
        for (auto& [buffer, part] : parts_)
            if (part.whole->spilled && !part.is_result()) part.held.bottom = part.held.top + 1;
    for (bool is_guess = true;; is_guess = false) {
        if (!executor_.device().memory_limits().holds(layouts())) return false;
        fetch();
        run_items(tile.top / rows_per_item_, items);
        if (!widen_to_rows_read(!is_guess)) break;
    }
    for (const auto& [buffer, part] : parts_)
        if (part.is_result() && part.whole->spilled)
            executor_.store_rows(part.on_device, *part.whole, tile.top);
    return true;
}

/// Guesses the rows that a tile needs. Most stages read the part of an input that corresponds to their
/// output, and a little more on each side.
void TileRunner::guess_rows(Rows tile) {
    for (auto& [buffer, part] : parts_) {
        const int whole = part.whole->layout.size.height;
        const auto scaled = [&](int row) { return static_cast<int>(std::int64_t{row} * whole / height_); };
        const int spare = scaled(tile.count()) / 8 + 2;
        part.held = !part.whole->spilled ? Rows{0, whole}
                    : part.is_result()   ? tile
                                         : Rows{std::max(0, scaled(tile.top) - spare),
                                              std::min(whole, scaled(tile.bottom) + spare)};
    }
}

/// Returns the layouts of all the buffers that are on the device during the current tile.
std::vector<BufferLayout> TileRunner::layouts() const {
    std::vector<BufferLayout> layouts = resident_;
    for (const auto& [buffer, part] : parts_)
        if (part.whole->spilled) layouts.emplace_back(part.whole->layout).size.height = part.held.count();
    return layouts;
}

void TileRunner::fetch() {
    for (auto& [buffer, part] : parts_) part.on_device = {};  // frees the previous tile's memory first
    for (auto& [buffer, part] : parts_) {
        part.on_device = part.whole->spilled
                             ? executor_.fetch_rows(*part.whole, part.held.top, part.held.count())
                             : *part.whole;
        if (!part.is_result())
            executor_.queue().enqueueFillBuffer(part.rows_read, cl_int2{{INT_MAX, -1}}, 0, sizeof(cl_int2));
    }
}

/// Updates each input's rows to those that the kernel read, and returns whether any were missing.
/// `keeps_held` only ever adds rows, which makes sure that the retries end even if the rows depend on the
/// pixels.
bool TileRunner::widen_to_rows_read(bool keeps_held) {
    bool lacked_any = false;
    for (auto& [buffer, part] : parts_) {
        if (part.is_result()) continue;
        cl_int2 ends{};
        executor_.queue().enqueueReadBuffer(part.rows_read, CL_TRUE, 0, sizeof ends, &ends);
        const Rows read{ends.s[0], ends.s[1] + 1}, held = part.held;
        if (read.top >= held.top && read.bottom <= held.bottom) continue;
        lacked_any = true;
        part.held =
            keeps_held ? Rows{std::min(read.top, held.top), std::max(read.bottom, held.bottom)} : read;
    }
    return lacked_any;
}

void TileRunner::bind(cl::Kernel& kernel) const {
    for (cl_uint i = 0; i < launch_.kernel().arguments.size(); ++i)
        std::visit(
            Overloaded{[&](argument::Buffer wanted) {
                           if (parts_.contains(wanted.index))
                               kernel.setArg(i, parts_.at(wanted.index).on_device.buffer);
                       },
                       [&](argument::RowsRead read) { kernel.setArg(i, parts_.at(read.buffer).rows_read); },
                       [&](argument::RowsHeld held) {
                           const auto [top, bottom] = parts_.at(held.buffer).held;
                           kernel.setArg(i, cl_int2{{top, bottom}});
                       },
                       [](const auto& /*the same in every tile*/) {}},
            launch_.kernel().arguments[i]);
}

}  // namespace cleave
