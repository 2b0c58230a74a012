#pragma once

#include <string>

#include "core/timing/stopwatch.hpp"
#include "platform/process.hpp"
#include "runtime/device/device.hpp"
#include "session/playlist_item.hpp"

namespace cleave {

/// Runs one frame of a show's item in a child process, only to fill the driver's cache. A CPU driver compiles
/// a kernel again at its first launch, and meanwhile no other kernel in that process can start.
class CacheWarmer {
public:
    /// `program` is the path of the cleave executable.
    CacheWarmer(const std::string& program, const PlaylistItem& item, const Device& device, Size size);

    /// Returns whether the child has finished or timed out. Failures are ignored, because the item's real run
    /// meets the same error and reports it.
    bool is_over() const;

private:
    Process child_;
    Stopwatch running_;
};

}  // namespace cleave
