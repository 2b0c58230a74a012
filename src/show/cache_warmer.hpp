#pragma once

#include "core/timing/stopwatch.hpp"
#include "platform/process.hpp"
#include "runtime/device/device.hpp"
#include "session/playlist_item.hpp"

namespace cleave {

/// Runs one frame of a show's item in a child process, only to fill the driver's cache. A CPU driver compiles
/// again at a kernel's first launch, and no other kernel in the process can start meanwhile.
class CacheWarmer {
public:
    /// `program` is a cleave program.
    CacheWarmer(const std::string& program, const PlaylistItem& item, const Device& device, Size size);

    /// However it went. The item's own run finds any fault again, and reports it.
    bool is_over() const;

private:
    Process child_;
    Stopwatch running_;
};

}  // namespace cleave
