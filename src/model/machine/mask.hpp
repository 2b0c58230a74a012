#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <limits>

#include "model/warp_trace.hpp"

namespace cleave::model {

/// No GPU allows a larger work-group.
inline constexpr std::size_t max_group_items = 1024;

/// An index into the lines of a kernel's source.
using Line = std::uint32_t;
inline constexpr Line no_line = std::numeric_limits<Line>::max();

/// A set of a work-group's lanes. They are numbered with x first, and each 32 in a row are a warp.
class Mask {
public:
    /// Makes an empty set for a group of that many lanes.
    explicit Mask(std::size_t group_items = 0) : group_items_(group_items) {}

    /// The line of the branch that last turned lanes off, if any did.
    Line narrowed_at = no_line;

    std::size_t group_items() const { return group_items_; }
    std::size_t group_warps() const { return (group_items_ + warp_size - 1) / warp_size; }
    std::size_t count() const { return count_; }
    bool empty() const { return count_ == 0; }
    /// Returns the number of warps that have a lane in the set.
    std::size_t active_warps() const { return active_warps_; }
    WarpLanes of_warp(std::size_t warp) const { return warps_[warp]; }
    bool contains(std::size_t lane) const { return (warps_[lane / warp_size] >> lane % warp_size & 1) != 0; }
    /// The set must not be empty.
    std::size_t first() const { return first_; }

    Mask& operator|=(const Mask& other);
    Mask without(const Mask& other) const;
    /// Returns the lanes below `count` of a group of that many.
    static Mask whole(std::size_t count);

    template <typename Test>
    Mask where(Test test) const {
        Mask result = *this;
        for (std::size_t warp = 0; warp < group_warps(); ++warp) {
            WarpLanes kept = 0;
            for_each_in(warp, [&](std::size_t lane) { kept |= (test(lane) ? 1U : 0U) << lane % warp_size; });
            result.warps_[warp] = kept;
        }
        result.recount();
        return result;
    }

    template <typename Visit>
    void for_each_in(std::size_t warp, Visit visit) const {
        for (WarpLanes rest = warps_[warp]; rest != 0; rest &= rest - 1)
            visit(warp * warp_size + std::countr_zero(rest));
    }

    template <typename Visit>
    void for_each(Visit visit) const {
        if (has_gaps_)
            for (std::size_t warp = 0; warp < group_warps(); ++warp) for_each_in(warp, visit);
        else  // the compiler can vectorise this loop
            for (std::size_t lane = first_, end = first_ + count_; lane < end; ++lane) visit(lane);
    }

private:
    void recount();

    std::array<WarpLanes, max_group_items / warp_size> warps_{};
    std::size_t group_items_, count_ = 0, active_warps_ = 0, first_ = 0;
    bool has_gaps_ = false;
};

}  // namespace cleave::model
