#include "profiler/timeline.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <iterator>
#include <map>
#include <nlohmann/json.hpp>
#include <optional>
#include <utility>
#include <vector>

#include "core/timing/stopwatch.hpp"
#include "profiler/interleaved_timing.hpp"

namespace cleave {
namespace {

using Json = nlohmann::ordered_json;

struct ObservedCommand {
    std::size_t launch;
    cl::Event event;  ///< null for a host function, and for anything else that is timed on the host
    double host_ms, seen_ms;
};

/// Returns when the command was queued, submitted, started and ended, by the device's clock.
std::array<cl_ulong, 4> stamps_of(const cl::Event& event) {
    return {event.getProfilingInfo<CL_PROFILING_COMMAND_QUEUED>(),
            event.getProfilingInfo<CL_PROFILING_COMMAND_SUBMIT>(),
            event.getProfilingInfo<CL_PROFILING_COMMAND_START>(),
            event.getProfilingInfo<CL_PROFILING_COMMAND_END>()};
}

// OpenCL 1.2 does not relate the device's clock to the host's. But each command was queued before the host
// observed it, so the command that was observed soonest gives the best estimate of the offset.
CommandTimeline timeline_of(const Plan& plan, const std::vector<ObservedCommand>& observed,
                            const DeviceClock& clock) {
    std::optional<cl_ulong> epoch;
    const auto ms_of = [&](cl_ulong stamp) { return clock.ms_between(*epoch, stamp); };
    double device_ahead = -HUGE_VAL;
    for (const ObservedCommand& seen : observed) {
        if (seen.event() == nullptr) continue;
        if (!epoch) epoch = stamps_of(seen.event)[0];
        device_ahead = std::max(device_ahead, ms_of(stamps_of(seen.event)[0]) - seen.seen_ms);
    }
    CommandTimeline timeline;
    std::map<std::size_t, int> parts, begun;
    for (const ObservedCommand& seen : observed) ++parts[seen.launch];
    for (const ObservedCommand& seen : observed) {
        const Launch& launch = plan.launches[seen.launch];
        const double called = seen.seen_ms - seen.host_ms;
        std::array times{called, called, called, seen.seen_ms};
        if (seen.event() != nullptr)
            std::ranges::transform(stamps_of(seen.event), times.begin(),
                                   [&](cl_ulong stamp) { return ms_of(stamp) - device_ahead; });
        // Some drivers take the queued and submitted times from another clock, so those are clamped.
        times[1] = std::min(times[1], times[2]);
        times[0] = std::min(times[0], times[1]);
        std::string label = KernelTimings{launch.stages, launch.name()}.label();
        if (parts[seen.launch] > 1) label += fmt::format(" {}/{}", ++begun[seen.launch], parts[seen.launch]);
        timeline.push_back(
            {label, launch.command_kind(), launch.stages, times[0], times[1], times[2], times[3]});
    }
    const double first = timeline.empty() ? 0 : std::ranges::min(timeline, {}, &CommandTiming::queued).queued;
    for (CommandTiming& command : timeline)
        for (double* time : {&command.queued, &command.submitted, &command.started, &command.ended})
            *time -= first;
    return timeline;
}

/// Adds a wait as a pair of asynchronous events, because waits overlap and other kinds of event may not.
void add_wait(Json& events, Json common, const char* state, double from, double to) {
    common.update({{"cat", state},
                   {"name", fmt::format("{}: {}", state, common["name"].get<std::string>())},
                   {"id", events.size()}});
    for (const auto& [phase, ms] : {std::pair{"b", from}, {"e", to}}) {
        common.update({{"ph", phase}, {"ts", 1000 * ms}});
        events.push_back(common);
    }
}

}  // namespace

CommandTimeline record_timeline(Engine& engine, Request request) {
    constexpr int frames = 7;
    request.sink = Sink::Rgba8Buffer;
    const auto prepared = engine.prepare(request);
    const Timer frame = frame_timer(prepared, engine.executor(), request.stop);
    frame();
    std::vector<ObservedCommand> observed;
    const DeviceClock& device_clock = engine.executor().clock();
    const Stopwatch clock;
    prepared->run.observe([&](std::size_t launch, cl::Event event, double host_ms) {
        if (event() != nullptr && !device_clock.is_running()) {
            const Stopwatch running;
            std::exchange(event, {}).wait();
            host_ms = running.ms();
        }
        observed.push_back({launch, std::move(event), host_ms, clock.ms()});
    });
    std::multimap<double, CommandTimeline> by_length;
    for (int i = 0; i < frames; ++i) {
        observed.clear();
        const double ms = frame();
        by_length.emplace(ms, timeline_of(prepared->run.plan(), observed, device_clock));
    }
    return std::next(by_length.begin(), frames / 2)->second;
}

std::string chrome_trace(std::span<const NamedTimeline> timelines, const std::string& device) {
    Json events = Json::array();
    int process = 0;
    for (const auto& [name, timeline] : timelines) {
        const int on_device = 10 * ++process + 1, on_host = on_device + 1;
        const auto give_name = [&](const char* what, int thread, const std::string& text) {
            events.push_back(
                {{"ph", "M"}, {"name", what}, {"pid", process}, {"tid", thread}, {"args", {{"name", text}}}});
        };
        give_name("process_name", on_device, name);
        give_name("thread_name", on_device, device);
        give_name("thread_name", on_host, "host");
        for (const CommandTiming& command : timeline) {
            const bool is_host = command.kind == CommandKind::Host;
            Json event{{"name", command.label}, {"pid", process}, {"tid", is_host ? on_host : on_device}};
            if (!is_host) add_wait(events, event, "queued", command.queued, command.submitted);
            if (!is_host) add_wait(events, event, "submitted", command.submitted, command.started);
            event.update({{"cat", name_of(command.kind)},
                          {"ph", "X"},
                          {"ts", 1000 * command.started},
                          {"dur", 1000 * (command.ended - command.started)},
                          {"args", {{"stages", command.stages}}}});
            events.push_back(event);
        }
    }
    return Json{{"displayTimeUnit", "ms"}, {"traceEvents", events}}.dump(1, ' ', false,
                                                                         Json::error_handler_t::replace) +
           '\n';
}

}  // namespace cleave
