#pragma once

#include <string>

#include "engine/checkpoint/checkpoint.hpp"

// A checkpoint's file has three lines of text, followed by the rows of each buffer. The first line gives the
// format's version, the second is a header in JSON, and the third is the header's CRC-32. A reader ignores
// keys that it does not know, so adding one needs no new version.
namespace cleave {

/// Returns whether the file is meant as a checkpoint, judging by its name or its first bytes.
bool is_checkpoint_file(const std::string& path);

/// Throws if the file is not a checkpoint, or is newer, truncated, damaged or too large.
Checkpoint read_checkpoint(const std::string& path);

/// Replaces the file atomically.
void write_checkpoint(const std::string& path, const Checkpoint& checkpoint);

/// Throws if a checkpoint cannot hold so many bytes of buffers.
void require_checkpoint_holds(std::uint64_t bytes);

}  // namespace cleave
