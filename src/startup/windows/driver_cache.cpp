#include "startup/driver_cache.hpp"

namespace cleave {

// Here OpenCL comes with the graphics driver, which looks after its own cache.
DriverCache::DriverCache() = default;

void DriverCache::remake_if_deleted() {}

}  // namespace cleave
