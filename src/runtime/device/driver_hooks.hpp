#pragma once

#include <functional>
#include <string>
#include <vector>

#include "runtime/device/opencl.hpp"

namespace cleave {

/// Lets the program wrap the library's calls to OpenCL drivers. Drivers read the environment, start threads
/// and print, and only the program may decide how to handle that. A hook that is given a function must call
/// it.
class DriverHooks {
public:
    virtual ~DriverHooks() = default;

    virtual void load_platforms(const std::function<void()>& load) const { load(); }
    virtual std::vector<cl::Device> list_devices(const cl::Platform& /*platform*/,
                                                 const std::function<std::vector<cl::Device>()>& list) const {
        return list();
    }
    /// This hook is called before every request for a kernel, even if the kernel has already been built.
    virtual void before_kernel() const {}
    virtual void build_users_code(const std::function<void()>& build) const { build(); }
    /// This hook is called when a user's kernel has been enqueued on a CPU, where it runs inside this
    /// process. `if_it_crashes` is what the user should be told if the process crashes before the launch has
    /// finished.
    virtual void after_users_launch(const cl::Event& /*launch*/, const std::string& /*if_it_crashes*/) const {
    }
};

}  // namespace cleave
