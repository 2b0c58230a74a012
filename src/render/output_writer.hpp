#pragma once

#include "render/rendering.hpp"

namespace cleave {

/// Takes a run's results and writes them, on another thread. Whatever is unfinished at the end of the scope
/// leaves no trace.
class OutputWriter {
public:
    virtual ~OutputWriter() = default;

    /// Runs that frame, on the inputs as they have been fed, and takes its result.
    virtual void take(FrameInputs frame_inputs) = 0;

    /// Returns the files' names.
    virtual Strings finish() = 0;
};

/// The frames that a destination will be given, and what it needs to know of them.
struct OutputContext {
    const Catalogue& catalogue;
    Executor& executor;
    const Request& request;
    PreparedRun& prepared;
    const RenderOptions& options;
    const FrameSource* frame_source;  ///< of the first input that has any
    int first, count;
};

/// Whether the output holds all frames, and not just the last.
bool takes_every_frame(const RenderOptions& options, const Request& request);

/// Whether it holds all of a stack's channels.
bool takes_every_channel(const RenderOptions& options, const Request& request);

void keep_first_channel(Input& input);

/// Throws if the output would keep only a part of a stack, and the order does not say which. A picture with
/// further bands is left as the picture.
void require_room_for_stacks(const RenderOptions& options, Request& request);

/// Whichever of the three below the order calls for.
std::unique_ptr<OutputWriter> open_output(const OutputContext& context, Strings& warnings);

std::unique_ptr<OutputWriter> open_stills(const OutputContext& context, Strings& warnings);
std::unique_ptr<OutputWriter> open_stack(const OutputContext& context, const Input& leader,
                                         Strings& warnings);

/// Whether a video goes unchanged into FFV1. No kernel then relies on 0..1, so levels beyond black and white
/// are kept.
bool is_lossless_copy(const OutputContext& context);

std::unique_ptr<OutputWriter> open_video_file(const OutputContext& context, Strings& warnings);

}  // namespace cleave
