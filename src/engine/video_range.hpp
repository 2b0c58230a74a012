#pragma once

#include <list>
#include <memory>
#include <optional>

#include "engine/channel_feed.hpp"
#include "engine/request.hpp"
#include "media/video/frame_reader.hpp"
#include "runtime/frame_packing.hpp"

namespace cleave {

/// Measures the range of a run's result over all the frames of the recorded videos that it reads. If the
/// request is for a file, the range also covers every channel of a stack.
class VideoRangeMeter {
public:
    /// Returns whether the plan reads an input that has such frames or channels.
    static bool applies(const Plan& plan, const Request& request);

    /// The meter uploads frames into buffers of its own, because the window may be showing the run's inputs.
    VideoRangeMeter(Executor& executor, const Catalogue& catalogue, const PlanRunner& run,
                    const Request& request);

    /// Returns the range over a few evenly spaced frames. This estimate takes no longer for a long video.
    ValueRanges estimate();

    /// Measures the next frame. Returns false if there are no more.
    bool advance();

    const ValueRanges& extremes() const { return extremes_; }
    int frames_done() const { return done_; }
    int frames() const { return frames_; }

private:
    /// A video input, with its decoder and the feed that uploads its frames.
    struct Source {
        Source(Executor& executor, const Catalogue& catalogue, const PlanRunner& run, std::size_t index,
               const Input& input)
            : frame_source(input.frame_source),
              feed(executor, catalogue, run, index, frame_source->example()) {}

        std::shared_ptr<const FrameSource> frame_source;
        FrameFeed feed;
        std::optional<FrameReader> reader;
    };

    FrameInputs inputs_of_frame(int frame) const;

    Executor& executor_;
    const Catalogue& catalogue_;
    PlanRunner run_;
    std::list<Source> sources_;
    ChannelFeed channels_;
    ValueRanges extremes_;
    int done_ = 0, frames_ = 0;
};

}  // namespace cleave
