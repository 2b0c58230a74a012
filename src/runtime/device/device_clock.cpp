#include "runtime/device/device_clock.hpp"

#include <chrono>
#include <cstdint>
#include <thread>

#include "core/timing/stopwatch.hpp"

namespace cleave {
namespace {

double measure_clock_rate(const cl::Context& context, const cl::CommandQueue& queue) {
    const cl::Buffer word(context, CL_MEM_READ_WRITE, sizeof(cl_uint));
    const auto stamp_now = [&] {
        cl::Event event;
        queue.enqueueFillBuffer(word, cl_uint{0}, 0, sizeof(cl_uint), nullptr, &event);
        event.wait();
        return event.getProfilingInfo<CL_PROFILING_COMMAND_END>();
    };
    stamp_now();  // a driver's first command is slow

    // Delays can only make the rate seem too low. A short measurement is therefore enough to accept a correct
    // clock, and only a clock that seems slow is measured for longer.
    constexpr double min_correct_rate = 0.25;
    double rate = 0;
    for (const int pause_ms : {2, 100}) {
        const Stopwatch host;
        const cl_ulong first = stamp_now();
        std::this_thread::sleep_for(std::chrono::milliseconds(pause_ms));
        const cl_ulong second = stamp_now();
        if (second <= first) return 0;
        rate = static_cast<double>(second - first) / 1e6 / host.ms();
        if (rate > min_correct_rate) return 1;
    }
    return rate;
}

}  // namespace

DeviceClock::DeviceClock(const Device& device, const cl::Context& context, const cl::CommandQueue& queue) {
    try {
        if (!device.is_cpu()) rate_ = measure_clock_rate(context, queue);
    } catch (const cl::Error& error) {
        if (error.err() != CL_PROFILING_INFO_NOT_AVAILABLE) throw;
        rate_ = 0;
    }
}

double DeviceClock::ms_between(cl_ulong earlier, cl_ulong later) const {
    return static_cast<double>(static_cast<std::int64_t>(later - earlier)) / 1e6 / rate_;
}

double DeviceClock::ms_of(const cl::Event& finished) const {
    return ms_between(finished.getProfilingInfo<CL_PROFILING_COMMAND_START>(),
                      finished.getProfilingInfo<CL_PROFILING_COMMAND_END>());
}

}  // namespace cleave
