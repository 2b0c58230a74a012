#pragma once

#include <functional>

#include "core/numbered_name.hpp"
#include "engine/engine.hpp"
#include "media/output_formats.hpp"

// Runs a request's frames into files. Decoding, kernels and encoding overlap, each on a thread of its own.
namespace cleave {

/// Which frames to write, and where.
struct RenderOptions {
    /// A video, a numbered name, or a .tif or .npy of a stack takes every frame, and any other file the last.
    NumberedName output;
    int start = 0;
    std::optional<int> frames;  ///< by default 1, or the rest of the inputs' footage
    std::optional<double> fps;  ///< by default the footage's, or 60
    std::optional<int> depth;   ///< by default the first input's
    bool skips_existing = false;
    std::optional<int> quality;  ///< from 1 to 100; by default the format's own
    std::string codec;           ///< a video's; by default one that holds what the input's does
    std::string chroma;          ///< a video's: "420", "422", "444" or "rgb"; by default the input's
    bool keeps_location = false;
    bool overwrites_input = false;

    OutputFormat format() const { return output_format(output.with(0)); }
};

struct RenderResult {
    Strings files;
    int frames = 0;  ///< that were written
    Strings warnings;
};

/// Throws if the order's files could not be written. Call before long work.
void require_writable(const RenderOptions& options);

/// The request as it must be prepared for that order. Throws if an output would replace one of its inputs.
Request request_for(const RenderOptions& options, Request request);

/// `prepared` is for a request that `request_for` made. A simulation that blows up ends the work with an
/// Error, once the frames before it are written. It is left holding some frame of any footage.
RenderResult render_frames(const Catalogue& catalogue, Executor& executor, const Request& request,
                           PreparedRun& prepared, const RenderOptions& options,
                           const OnProgress& on_progress);

}  // namespace cleave
