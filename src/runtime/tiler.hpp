#pragma once

#include <map>

#include "runtime/device/executor.hpp"

namespace cleave {

/// Runs one launch over pictures that the device cannot hold, a band of whole rows at a time.
/// Overlaps are not declared but found: the kernel reports the rows that it tried to read, and a tile that
/// lacked any is run again with them. So a pixel stage gives the same pixels as it does whole.
class Tiler {
public:
    using Pictures = std::function<const DeviceImage&(std::size_t buffer)>;

    /// Runs `count` rows of work-items from `first`, calling `bind` after any other arguments are set.
    using RunItems = std::function<void(std::size_t first, std::size_t count)>;

    Tiler(const Executor& executor, const Plan& plan, const Launch& launch, const Pictures& pictures);

    /// Throws if even the least tile needs more rows than the device can hold.
    void run(const RunItems& run_items);

    /// Gives the kernel the present tile's buffers.
    void bind(cl::Kernel& kernel) const;

private:
    struct Rows {
        int top = 0, bottom = 0;

        int count() const { return bottom - top; }
    };

    /// One of the launch's pictures, and the part of it that the tile has.
    struct Part {
        const DeviceImage* whole = nullptr;
        cl::Buffer rows_read;  ///< null for a result
        Rows held;
        DeviceImage on_device;

        bool is_result() const { return rows_read() == nullptr; }
    };

    bool run_tile(Rows tile, bool is_least, const RunItems& run_items);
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
