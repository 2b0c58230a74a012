#pragma once

#include <cstdint>
#include <string>

namespace cleave {

/// The timecode that many frames after `start`, at `rate` frames a second. Both read as "01:00:00:00", or
/// with a semicolon before the frames where numbers are dropped. Empty if `start` is no timecode.
std::string timecode_after(const std::string& start, std::int64_t frames, double rate);

}  // namespace cleave
