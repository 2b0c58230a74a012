#pragma once

#include <functional>

#include "runtime/device/opencl.hpp"

namespace cleave {

/// Lets the program wrap the library's calls to OpenCL drivers. Drivers read the environment, start threads
/// and print, and only the program may decide what to do about that. Each hook must make the call that it is
/// given.
class DriverHooks {
public:
    virtual ~DriverHooks() = default;

    virtual void load_platforms(const std::function<void()>& load) const { load(); }
    virtual std::vector<cl::Device> list_devices(const cl::Platform& /*platform*/,
                                                 const std::function<std::vector<cl::Device>()>& list) const {
        return list();
    }
    /// This comes before every request for a kernel, even one that has been built already.
    virtual void before_kernel() const {}
    virtual void build_users_code(const std::function<void()>& build) const { build(); }
};

}  // namespace cleave
