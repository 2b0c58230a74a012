#include "model/machine/mask.hpp"

namespace cleave::model {

Mask& Mask::operator|=(const Mask& other) {
    if (other.empty()) return *this;
    for (std::size_t warp = 0; warp < group_warps(); ++warp) warps_[warp] |= other.warps_[warp];
    recount();
    return *this;
}

Mask Mask::without(const Mask& other) const {
    Mask result = *this;
    for (std::size_t warp = 0; warp < group_warps(); ++warp) result.warps_[warp] &= ~other.warps_[warp];
    result.recount();
    return result;
}

Mask Mask::whole(std::size_t count) {
    Mask result(count);
    for (std::size_t lane = 0; lane < count; ++lane)
        result.warps_[lane / warp_size] |= 1U << lane % warp_size;
    result.recount();
    return result;
}

void Mask::recount() {
    count_ = active_warps_ = first_ = 0;
    std::size_t end = 0;
    for (std::size_t warp = 0; warp < group_warps(); ++warp) {
        const WarpLanes lanes = warps_[warp];
        if (lanes == 0) continue;
        if (active_warps_++ == 0) first_ = warp * warp_size + std::countr_zero(lanes);
        count_ += std::popcount(lanes);
        end = warp * warp_size + std::bit_width(lanes);
    }
    has_gaps_ = end - first_ != count_;
}

}  // namespace cleave::model
