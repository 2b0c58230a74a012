#pragma once

#include "media/encoding.hpp"
#include "render/output_writer.hpp"

namespace cleave {

/// What the order's files can hold.
FileKind file_kind(const RenderOptions& options, const Request& request);

/// How the delivery's pictures are stored, by its order, its first input and its result. Throws where the
/// values would come back changed.
Encoding encoding_of(const OutputContext& context);

/// Runs a frame, and warns if the file cannot hold most of the first.
Image render_checking_range(const OutputContext& context, FrameInputs frame_inputs, Strings& warnings);

}  // namespace cleave
