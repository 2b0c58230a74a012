#include "startup/drivers.hpp"

#include <algorithm>
#include <memory>

#include "startup/cpu_workers.hpp"
#include "startup/crash_watch.hpp"
#include "startup/driver_cache.hpp"
#include "startup/driver_search.hpp"
#include "startup/own_process.hpp"
#include "startup/standard_streams.hpp"

namespace cleave {
namespace {

/// The changes that the cleave program makes to its own process around calls to the drivers.
class ProgramHooks : public DriverHooks {
public:
    explicit ProgramHooks(Crashes crashes) : crashes_(crashes) {}

#ifdef __linux__
    void load_platforms(const std::function<void()>& load) const override {
        limit_cpu_workers();
        const DriverSearch search;
        load();
    }

    // PoCL starts a worker for each compute unit when it is first asked for its devices.
    std::vector<cl::Device> list_devices(
        const cl::Platform& platform, const std::function<std::vector<cl::Device>()>& list) const override {
        if (platform.getInfo<CL_PLATFORM_NAME>() != "Portable Computing Language") return list();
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

    void after_users_launch(const cl::Event& launch, const std::string& if_it_crashes) const override {
        if (crashes_ == Crashes::AreExplained) crash_watch_.watch(launch, if_it_crashes);
    }

private:
    Crashes crashes_;
    mutable CrashWatch crash_watch_;
};

}  // namespace

std::vector<Device> start_drivers(Crashes crashes) {
    // Mesa's driver shows no GPU unless it is asked to.
    set_env_default("RUSTICL_ENABLE", "radeonsi,iris");
    return list_devices(std::make_shared<ProgramHooks>(crashes));
}

}  // namespace cleave
