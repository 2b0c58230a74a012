#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "runtime/device/opencl.hpp"

namespace cleave {

inline constexpr std::string_view compiler_crash_text =
    "crashed the OpenCL compiler, which is a fault of the driver";

/// What the user should be told if the process crashes before a launch has finished.
struct CrashMessages {
    std::string in_kernel;
    std::string in_compiler;  ///< for a driver that compiles a kernel when it is launched
};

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
    /// This hook enqueues a user's kernel on a CPU, where it runs inside this process.
    virtual cl::Event launch_users_kernel(const std::function<cl::Event()>& enqueue,
                                          const CrashMessages& /*messages*/) const {
        return enqueue();
    }
};

}  // namespace cleave
