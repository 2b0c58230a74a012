#pragma once

#include <memory>

#include "render/rendering.hpp"

namespace cleave {

/// Renders a run's frames, and writes them to files on another thread. Destroying the writer removes any
/// unfinished file.
class OutputWriter {
public:
    virtual ~OutputWriter() = default;

    /// Renders that frame from the inputs as they have been fed, and queues it for writing.
    virtual void write_frame(FrameInputs frame_inputs) = 0;

    /// Renders a frame that is not written, because later frames look back on it.
    virtual void draw_unwritten(PlanRunner& run, const FrameInputs& frame_inputs,
                                const std::stop_token& stop) {
        run.enqueue(frame_inputs, nullptr, stop);
    }

    /// Waits until every frame is written, and returns the files' names.
    virtual Strings finish() = 0;
};

/// Everything that an OutputWriter needs to know about the frames that it will write.
struct OutputContext {
    const Catalogue& catalogue;
    Executor& executor;
    const Request& request;
    PreparedRun& prepared;
    const RenderOptions& options;
    const FrameSource* frame_source;  ///< of the first input that has one, or null
    int first, count;
    Diagnostics& notes;  ///< a writer fetches these before it stores a file, so that a failure leaves none
};

/// Returns whether the output holds all the frames, and not just the last.
bool takes_every_frame(const RenderOptions& options, const Request& request);

/// Returns whether the output holds all of a stack's channels.
bool takes_every_channel(const RenderOptions& options, const Request& request);

void keep_first_channel(Input& input);

/// Throws if the output can hold only a part of a stack, and the options do not say which part. A picture
/// with extra bands is not an error: the bands are dropped from the request.
void require_output_holds_stacks(const RenderOptions& options, Request& request);

/// Returns the writer that the options call for: one for stills, for a stack or for a video.
std::unique_ptr<OutputWriter> open_output(const OutputContext& context, Strings& warnings);

std::unique_ptr<OutputWriter> open_stills(const OutputContext& context, Strings& warnings);
/// The output takes its axes from the input `leader`.
std::unique_ptr<OutputWriter> open_stack(const OutputContext& context, const Input& leader,
                                         Strings& warnings);

/// Returns whether a video is copied unchanged into FFV1. No kernel then relies on the range 0..1, so levels
/// below black and above white are kept.
bool is_lossless_copy(const OutputContext& context);

std::unique_ptr<OutputWriter> open_video_file(const OutputContext& context, Strings& warnings);

}  // namespace cleave
