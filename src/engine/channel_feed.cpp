#include "engine/channel_feed.hpp"

#include <algorithm>

#include "media/stack/stack.hpp"

namespace cleave {

ChannelFeed::Source::Source(Executor& executor, const Catalogue& catalogue, const PlanRunner& run,
                            std::size_t index, const Input& given)
    : input(given),
      feed(executor, catalogue, run, index,
           {given.image->size, {Packing::Samples::Float, given.image->channels, {}, given.image->is_data}}) {}

ChannelFeed::ChannelFeed(Executor& executor, const Catalogue& catalogue, const PlanRunner& run,
                         std::span<const Input> inputs)
    : frame_history_(run.frame_history()) {
    for (std::size_t i = 0; i < inputs.size(); ++i) {
        if (inputs[i].channels() == 1) continue;
        sources_.emplace_back(executor, catalogue, run, i, inputs[i]);
        channels_ = std::max(channels_, inputs[i].channels());
    }
}

void ChannelFeed::put(std::size_t frame, std::size_t channel) {
    frame_history_->select_channel(channel);
    for (auto& [input, feed] : sources_) {
        if (channel == 0 && input.frame_source) continue;
        const StackLayout& layout = input.stack->layout;
        feed.put(Frame::of(input.stack->read(std::min(frame, layout.frames() - 1),
                                             std::min(channel, layout.channels() - 1))));
    }
}

}  // namespace cleave
