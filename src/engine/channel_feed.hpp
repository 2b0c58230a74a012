#pragma once

#include <list>

#include "engine/input.hpp"
#include "runtime/frame_packing.hpp"

namespace cleave {

/// Puts one channel after another of the inputs' stacks in place of a run's inputs. An input with only one
/// channel is left as it is, and so serves for all. It borrows the inputs.
class ChannelFeed {
public:
    ChannelFeed(Executor& executor, const Catalogue& catalogue, const PlanRunner& run,
                std::span<const Input> inputs);

    /// The most that any input has.
    std::size_t channels() const { return channels_; }

    /// Call it for a frame's channels in order, once any footage has been fed that frame.
    void put(std::size_t frame, std::size_t channel);

private:
    struct Source {
        Source(Executor& executor, const Catalogue& catalogue, const PlanRunner& run, std::size_t index,
               const Input& given);

        const Input& input;
        FrameFeed feed;
    };

    std::list<Source> sources_;
    std::size_t channels_ = 1;
};

}  // namespace cleave
