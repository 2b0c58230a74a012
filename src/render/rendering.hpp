#pragma once

#include <optional>
#include <string>

#include "core/numbered_name.hpp"
#include "engine/engine.hpp"
#include "media/output_formats.hpp"

// This file renders a request's frames into files. Decoding, kernels and encoding overlap, each on its own
// thread.
namespace cleave {

/// Which frames to write, and where.
struct RenderOptions {
    /// A video, a numbered name, or a .tif or .npy made from a stack gets every frame. Any other file gets
    /// only the last.
    NumberedName output;
    int start = 0;
    std::optional<int> frames;  ///< by default 1, or all that remain of the input videos
    std::optional<double> fps;  ///< by default the input video's, or 60
    std::optional<int> depth;   ///< by default the first input's
    bool skips_existing = false;
    std::optional<int> quality;  ///< from 1 to 100; by default the format's own
    std::string codec;           ///< for a video; by default one that can hold what the input holds
    std::string chroma;          ///< for a video: "420", "422", "444" or "rgb"; by default the input's
    bool keeps_location = false;
    bool overwrites_input = false;
    std::string probes;      ///< a CSV file for the probes' values, from the frame `start` on
    std::string checkpoint;  ///< a file for the simulation as it is after the last frame

    OutputFormat format() const { return output_format(output.with(0)); }
};

/// What render_frames wrote.
struct RenderResult {
    Strings files;
    int frames = 0;  ///< the number written
    Strings warnings;
    Diagnostics notes;  ///< about what the kernels gave
};

/// Throws if the output could not be written with these options. Call it before starting long work.
void require_writable(const RenderOptions& options);

/// Returns the request, adapted for rendering with these options. Throws if an output would replace one of
/// its inputs.
Request request_for_output(const RenderOptions& options, Request request);

/// Renders the frames and writes them. `prepared` must come from a request that `request_for_output`
/// returned. Afterwards its video inputs no longer hold their first frames. If a simulation blows up, the
/// frames before that are written where the output allows, and so are the probes. Then an Error is thrown.
RenderResult render_frames(const Catalogue& catalogue, Executor& executor, const Request& request,
                           PreparedRun& prepared, const RenderOptions& options,
                           const OnProgress& on_progress);

}  // namespace cleave
