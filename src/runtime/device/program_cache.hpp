#pragma once

#include <list>

#include "plan/launch.hpp"
#include "runtime/device/build_log.hpp"
#include "runtime/device/device.hpp"

namespace cleave {

/// The driver's compiler has refused a kernel.
class BuildError : public CodeError {
public:
    using CodeError::CodeError;
};

/// Builds each source once for a device, and keeps the programs that were used last. Use it from one thread
/// at a time.
class ProgramCache {
public:
    ProgramCache(cl::Context context, const Device& device)
        : context_(std::move(context)), device_(device.handle), hooks_(device.hooks) {}

    /// Returns a new kernel object. A build that has failed throws its BuildError each time.
    cl::Kernel kernel(const KernelCode& code);
    cl::Kernel kernel(std::string source, std::string name) {
        return kernel({std::move(name), KernelSource(std::move(source))});
    }

    /// Returns the compiler's warnings about a user's code.
    Diagnostics warnings(const KernelCode& code);

private:
    struct Build {
        CodeKey key;
        cl::Program program;
        BuildLog log;
    };

    const Build& build(const KernelCode& code);

    cl::Context context_;
    cl::Device device_;
    std::shared_ptr<const DriverHooks> hooks_;
    std::list<Build> builds_;  // the last used comes first
};

}  // namespace cleave
