#pragma once

#include "render/rendering.hpp"

// These functions say when a render's frames are, and where a resumed render begins.
namespace cleave {

/// Returns the number of frames in a second.
double frame_rate(const RenderOptions& options, const Request& request);

/// Returns the first frame that comes after the request's checkpoint.
int frame_after_checkpoint(const RenderOptions& options, const Request& request);

/// Throws if the first frame would show an earlier step than the request's checkpoint holds.
void require_start_after_checkpoint(const RenderOptions& options, const Request& request);

}  // namespace cleave
