#pragma once

#include <functional>
#include <map>
#include <vector>

#include "runtime/device/executor.hpp"

namespace cleave {

/// Runs one launch over pictures that the device cannot hold, in tiles that are bands of whole rows.
///
/// Stages do not declare how far tiles must overlap. The kernel reports the rows that it tried to read, and a
/// tile that lacked any of them is run again with those rows. A pixel stage therefore gives the same pixels
/// with tiles as without.
class TileRunner {
public:
    using Pictures = std::function<const DeviceImage&(std::size_t buffer)>;

    /// This callback runs `count` rows of work-items, starting at row `first`. It must call `bind` after it
    /// has set the other arguments.
    using RunItems = std::function<void(std::size_t first, std::size_t count)>;

    TileRunner(const Executor& executor, const Plan& plan, const Launch& launch, const Pictures& pictures);

    /// Runs all the tiles. Throws if even the smallest tile needs more rows than the device can hold.
    void run(const RunItems& run_items);

    /// Sets the kernel's arguments for the current tile's buffers.
    void bind(cl::Kernel& kernel) const;

private:
    /// A range of rows, which includes `top` and excludes `bottom`.
    struct Rows {
        int top = 0, bottom = 0;

        int count() const { return bottom - top; }
    };

    /// One of the launch's pictures, and the rows of it that are on the device for the current tile.
    struct Part {
        const DeviceImage* whole = nullptr;
        cl::Buffer rows_read;  ///< null for a result
        Rows held;
        DeviceImage on_device;

        bool is_result() const { return rows_read() == nullptr; }
    };

    bool run_tile(Rows tile, bool is_smallest, const RunItems& run_items);
    void guess_rows(Rows tile);
    std::vector<BufferLayout> layouts() const;
    void fetch();
    bool widen_to_rows_read(bool keeps_held);

    const Executor& executor_;
    const Launch& launch_;
    std::vector<BufferLayout> resident_;
    int height_, rows_per_item_;
    std::map<std::size_t, Part> parts_;  // by buffer
};

}  // namespace cleave
