#pragma once

#include <list>

#include "runtime/device/build_log.hpp"
#include "runtime/device/device.hpp"

namespace cleave {

/// Builds each source once for a device, and remembers the latest. Use it from one thread at a time.
class ProgramCache {
public:
    ProgramCache(cl::Context context, cl::Device device)
        : context_(std::move(context)), device_(std::move(device)) {}

    /// A new kernel object. A failed build throws its errors, then and later. `origin` is as in a Launch.
    cl::Kernel kernel(const std::string& source, const std::string& name, const std::string& origin = {});

    /// What the compiler remarked about a user's code.
    Strings warnings(const Launch& launch);

private:
    struct Build {
        std::string source;
        cl::Program program;
        BuildLog log;
    };

    const Build& build(const std::string& source, const std::string& origin);

    cl::Context context_;
    cl::Device device_;
    std::list<Build> builds_;  // the last used first
};

}  // namespace cleave
