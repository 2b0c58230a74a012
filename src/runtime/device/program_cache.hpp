#pragma once

#include <list>
#include <memory>
#include <string>

#include "core/error.hpp"
#include "plan/launch.hpp"
#include "runtime/device/build_log.hpp"
#include "runtime/device/device.hpp"

namespace cleave {

/// This error says that the driver's compiler has rejected a kernel.
class BuildError : public CodeError {
public:
    using CodeError::CodeError;
};

/// This error says that the driver's compiler has rejected a kernel that runs in lanes, or has crashed on it.
class LanesFailure : public BuildError {
public:
    using BuildError::BuildError;
};

/// Builds each source once for a device, and keeps the most recently used programs. Use the cache from one
/// thread at a time.
class ProgramCache {
public:
    ProgramCache(cl::Context context, const Device& device)
        : context_(std::move(context)), device_(device.handle), hooks_(device.hooks) {}

    /// Returns a new kernel object. Failed builds are cached too, and throw the same BuildError each time.
    cl::Kernel kernel(const KernelCode& code);
    cl::Kernel kernel(std::string source, std::string name) {
        return kernel({std::move(name), KernelSource(std::move(source))});
    }

private:
    /// The outcome of building one source.
    struct Build {
        CodeKey key;
        cl::Program program;
        Diagnostics errors;
    };

    const Build& build(const KernelCode& code);

    cl::Context context_;
    cl::Device device_;
    std::shared_ptr<const DriverHooks> hooks_;
    std::list<Build> builds_;  // the most recently used comes first
};

}  // namespace cleave
