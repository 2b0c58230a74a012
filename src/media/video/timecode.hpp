#pragma once

#include <cstdint>
#include <string>

namespace cleave {

/// Returns the timecode that is `frames` frames after `start`, at `rate` frames per second. Timecodes look
/// like "01:00:00:00", and drop-frame ones have a semicolon before the last field. Returns an empty string if
/// `start` is not a timecode.
std::string timecode_after(const std::string& start, std::int64_t frames, double rate);

}  // namespace cleave
