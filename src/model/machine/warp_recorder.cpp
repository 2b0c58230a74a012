#include "model/machine/warp_recorder.hpp"

#include <utility>

namespace cleave::model {

// A statement's first test or access says all that the statement's own step would.
void WarpRecorder::add(WarpStep step) {
    if (!steps_.empty() && step.kind != WarpStep::Kind::Statement &&
        steps_.back().kind == WarpStep::Kind::Statement && steps_.back().location == step.location &&
        steps_.back().active == step.active)
        steps_.pop_back();
    if (!is_full()) steps_.push_back(std::move(step));
}

void WarpRecorder::add_operation(const Mask& mask) {
    for (std::size_t warp = 0; warp < mask.group_warps(); ++warp)
        operations_[warp] += mask.of_warp(warp) != 0 ? 1 : 0;
}

void WarpRecorder::add_statement(Line line, const Mask& mask) {
    if (mask.of_warp(warp_) != 0) add({WarpStep::Kind::Statement, lines_[line], mask.of_warp(warp_)});
}

void WarpRecorder::add_branch(Line line, const Mask& mask, const Mask& taken) {
    if (mask.of_warp(warp_) != 0)
        add({WarpStep::Kind::Branch, lines_[line], mask.of_warp(warp_), taken.of_warp(warp_)});
}

void WarpRecorder::add_access(Line line, WarpLanes lanes, WarpAccess access) {
    add({WarpStep::Kind::Access, lines_[line], lanes, 0, std::move(access)});
}

void WarpRecorder::add_barrier(Line line, const Mask& mask, const Mask& group) {
    WarpStep step{WarpStep::Kind::Barrier, lines_[line], mask.of_warp(warp_)};
    for (std::size_t warp = 0; warp < group.group_warps(); ++warp)
        step.warps.push_back({group.of_warp(warp), mask.of_warp(warp), std::exchange(operations_[warp], 0)});
    add(std::move(step));
}

}  // namespace cleave::model
