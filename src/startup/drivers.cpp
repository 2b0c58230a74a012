#include "startup/drivers.hpp"

#include <algorithm>
#include <memory>
#include <utility>

#include "startup/cpu_workers.hpp"
#include "startup/crash_watch.hpp"
#include "startup/driver_cache.hpp"
#include "startup/driver_search.hpp"
#include "startup/own_process.hpp"
#include "startup/standard_streams.hpp"

namespace cleave {
namespace {

bool is_pocl(const cl::Platform& platform) {
    return platform.getInfo<CL_PLATFORM_NAME>() == "Portable Computing Language";
}

/// PoCL does most of its compiling between submitting a launch and running it. Other drivers may run a kernel
/// while they still report it as submitted.
bool is_being_compiled(const cl::Event& launch) {
    const cl::Device device = launch.getInfo<CL_EVENT_COMMAND_QUEUE>().getInfo<CL_QUEUE_DEVICE>();
    return is_pocl(cl::Platform(device.getInfo<CL_DEVICE_PLATFORM>())) &&
           launch.getInfo<CL_EVENT_COMMAND_EXECUTION_STATUS>() == CL_SUBMITTED;
}

/// The changes that the cleave program makes to its own process around calls to the drivers.
class ProgramHooks : public DriverHooks {
public:
    explicit ProgramHooks(std::function<void()> report_compiler_crash)
        : report_compiler_crash_(std::move(report_compiler_crash)) {}

#ifdef __linux__
    void load_platforms(const std::function<void()>& load) const override {
        limit_cpu_workers();
        const DriverSearch search;
        load();
    }

    // PoCL starts a worker for each compute unit when it is first asked for its devices.
    std::vector<cl::Device> list_devices(
        const cl::Platform& platform, const std::function<std::vector<cl::Device>()>& list) const override {
        if (!is_pocl(platform)) return list();
        std::vector<cl::Device> devices;
        const std::vector<int> threads = threads_started_by([&] { devices = list(); });
        // If the counts differ, some of the new threads are not PoCL's workers, so none is pinned.
        const auto has_those_workers = [&](const cl::Device& device) {
            return device.getInfo<CL_DEVICE_MAX_COMPUTE_UNITS>() == threads.size();
        };
        if (std::ranges::any_of(devices, has_those_workers)) pin_cpu_workers(threads);
        return devices;
    }
#endif

    void before_kernel() const override {
        DriverCache::recreate_if_deleted();
    }

    // Clang prints a count of the user's errors to standard error, in addition to the log that cleave shows.
    void build_users_code(const std::function<void()>& build) const override {
        const QuietStandardError quiet;
        build();
    }

    cl::Event launch_users_kernel(const std::function<cl::Event()>& enqueue,
                                  const CrashMessages& messages) const override {
        const auto explain = [messages, report = report_compiler_crash_](
                                 const cl::Event& crashed) -> std::optional<std::string> {
            if (!report) return is_being_compiled(crashed) ? messages.in_compiler : messages.in_kernel;
            if (is_being_compiled(crashed)) report();
            return std::nullopt;
        };
        return crash_watch_.watch(enqueue, explain);
    }

private:
    std::function<void()> report_compiler_crash_;
    mutable CrashWatch crash_watch_;
};

}  // namespace

std::vector<Device> start_drivers(std::function<void()> report_compiler_crash) {
    // Mesa's driver shows no GPU unless it is asked to.
    set_env_default("RUSTICL_ENABLE", "radeonsi,iris");
    return list_devices(std::make_shared<ProgramHooks>(std::move(report_compiler_crash)));
}

}  // namespace cleave
