#pragma once

#include <list>

#include "engine/channel_feed.hpp"
#include "engine/request.hpp"
#include "media/video/frame_reader.hpp"
#include "runtime/frame_packing.hpp"

namespace cleave {

/// Measures a run's result over the frames of the recorded footage that it reads. For a file, that
/// covers every channel of a stack.
class VideoRangeMeter {
public:
    /// Whether the plan reads any.
    static bool applies(const Plan& plan, const Request& request);

    /// The run's own inputs are left as they are, since the window may be showing them.
    VideoRangeMeter(Executor& executor, const Catalogue& catalogue, const PlanRunner& run,
                    const Request& request);

    /// Over a few frames, spread evenly: a first estimate that takes no longer for a long film.
    ValueRanges estimate();

    /// Measures the next frame. False once there is none.
    bool advance();

    const ValueRanges& extremes() const { return extremes_; }
    int frames_done() const { return done_; }
    int frames() const { return frames_; }

private:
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
