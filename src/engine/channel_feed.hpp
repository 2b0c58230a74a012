#pragma once

#include <list>
#include <span>

#include "engine/input.hpp"
#include "runtime/frame_packing.hpp"

namespace cleave {

/// Feeds the channels of stacks to a run's inputs, one channel at a time. An input with only one channel is
/// left as it is, so it is used with every channel of the others. The inputs must outlive the feed.
class ChannelFeed {
public:
    ChannelFeed(Executor& executor, const Catalogue& catalogue, const PlanRunner& run,
                std::span<const Input> inputs);

    /// Returns the largest number of channels that any input has.
    std::size_t channels() const { return channels_; }

    /// Uploads one channel of a frame. Call it for the frame's channels in order, and only after that frame
    /// of any video has been fed, because that upload serves as channel 0.
    void put(std::size_t frame, std::size_t channel);

private:
    /// An input that has several channels, and the feed that uploads them.
    struct Source {
        Source(Executor& executor, const Catalogue& catalogue, const PlanRunner& run, std::size_t index,
               const Input& given);

        const Input& input;
        FrameFeed feed;
    };

    std::list<Source> sources_;
    std::size_t channels_ = 1;
    std::shared_ptr<FrameHistory> frame_history_;
};

}  // namespace cleave
