#pragma once

#include <span>
#include <vector>

#include "model/machine/mask.hpp"

namespace cleave::model {

/// Records the steps of one warp while its group runs.
class WarpRecorder {
public:
    /// The lines must outlive this.
    WarpRecorder(std::span<const SourceLocation> lines, std::size_t warp) : lines_(lines), warp_(warp) {}

    std::size_t warp() const { return warp_; }
    bool is_full() const { return steps_.size() >= WarpTrace::max_steps; }

    void add_operation(const Mask& mask);
    void add_statement(Line line, const Mask& mask);
    void add_branch(Line line, const Mask& mask, const Mask& taken);
    void add_access(Line line, WarpLanes lanes, WarpAccess access);
    void add_barrier(Line line, const Mask& mask, const Mask& group);

    std::vector<WarpStep> take_steps() { return std::move(steps_); }

private:
    void add(WarpStep step);

    std::span<const SourceLocation> lines_;
    std::size_t warp_;
    std::array<std::uint64_t, max_group_items / warp_size>
        operations_{};  // of each warp, since the last barrier
    std::vector<WarpStep> steps_;
};

}  // namespace cleave::model
