#include "startup/driver_cache.hpp"

namespace cleave {

// On Windows, OpenCL comes with the graphics driver, which manages its own cache.
DriverCache::DriverCache() = default;

void DriverCache::recreate_if_deleted() {}

}  // namespace cleave
