// These checks measure the device's speed. They report a missed target, but fail only if something cannot
// run.

#include <fmt/ranges.h>

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/error.hpp"
#include "core/timing/stopwatch.hpp"
#include "doctor/check.hpp"
#include "profiler/baseline_timers.hpp"
#include "profiler/benchmark.hpp"

namespace cleave::doctor {
namespace {

constexpr Size size_4k{3840, 2160};

/// Times work on the device under test, and on the CPU device for comparison. The timers take turns, so that
/// a rising clock speed or a busy machine affects them equally.
class SpeedComparison {
public:
    using TimerFactory = std::function<Timer(Engine&)>;

    explicit SpeedComparison(const CheckContext& context)
        : context_(context), tested_(context, context.device) {
        if (const Device* cpu = context.cpu()) cpu_.emplace(context, *cpu);
    }

    /// Returns the median time of each piece of work, in milliseconds. The first is also timed on the CPU
    /// device.
    std::vector<double> run(const std::vector<TimerFactory>& factories) {
        std::vector<Timer> timers;
        timers.reserve(factories.size() + 1);
        for (const TimerFactory& make : factories) timers.push_back(warmed_up(make, tested_.engine));
        try {
            if (cpu_) timers.push_back(warmed_up(factories[0], cpu_->engine));
        } catch (const std::exception& error) {
            cpu_note_ = "\nThe CPU device cannot run it: " + describe(error);
        }
        std::vector<double> medians = time_interleaved(timers);
        if (medians.size() > factories.size())
            cpu_note_ =
                fmt::format("\nThe CPU device takes {}, so this device is {} times as fast",
                            format_duration(medians.back()), format_figure(medians.back() / medians[0]));
        medians.resize(factories.size());
        return medians;
    }

    /// Returns an extra line for the report about the CPU device, or an empty string.
    const std::string& cpu_note() const { return cpu_note_; }

private:
    struct DeviceEngine {
        DeviceEngine(const CheckContext& context, const Device& device)
            : executor(device), engine(context.catalogue, executor) {}
        Executor executor;
        Engine engine;
    };

    Timer warmed_up(const TimerFactory& make, Engine& engine) const {
        Timer timer = make(engine);
        context_.note_progress();
        timer();
        context_.note_progress();
        return timer;
    }

    // A GPU takes a while to raise its clock speed, so each turn repeats short work and keeps only the last
    // time.
    std::vector<double> time_interleaved(const std::vector<Timer>& timers) const {
        constexpr double turn_ms = 20;
        const double budget_ms = context_.is_quick ? 300 : 1500;
        const int min_rounds = context_.is_quick ? 1 : 3;
        std::vector<std::vector<double>> times(timers.size());
        const Stopwatch elapsed;
        for (int round = 0; round < min_rounds || elapsed.ms() < budget_ms; ++round) {
            for (std::size_t i = 0; i < timers.size(); ++i) {
                const Stopwatch turn;
                double ms = timers[i]();
                while (turn.ms() < turn_ms) ms = timers[i]();
                times[i].push_back(ms);
                context_.note_progress();
            }
        }
        std::vector<double> medians(times.size());
        for (std::size_t i = 0; i < times.size(); ++i) medians[i] = quantile(times[i], 0.5);
        return medians;
    }

    const CheckContext& context_;
    DeviceEngine tested_;
    std::optional<DeviceEngine> cpu_;
    std::string cpu_note_;
};

/// What a timer covers: only the kernels, or the whole frame.
enum class TimedSpan { Kernels, Frame };

SpeedComparison::TimerFactory frame_timer_factory(const CheckContext& context, Request request,
                                                  TimedSpan span) {
    request.sink = Sink::Rgba8Buffer;
    return [&context, request, span](Engine& engine) -> Timer {
        const auto prepared = engine.prepare(request);
        // Reporting progress after each launch stops a slow device from being taken to have hung. It is left
        // out when a whole frame is timed, because it would add to that time.
        if (span == TimedSpan::Kernels)
            prepared->run.observe([&context](auto&&...) { context.note_progress(); });
        return [prepared, span, &executor = engine.executor(), frame = 0]() mutable {
            PlanRunner& run = prepared->run;
            const Stopwatch stopwatch;
            run.enqueue(benchmark_frame(run.plan(), frame++));
            executor.finish();
            const double frame_ms = stopwatch.ms();
            run.finish();
            return span == TimedSpan::Frame ? frame_ms : run.device_ms(Phase::Draw);
        };
    };
}

std::string against_target(const CheckContext& context, std::string_view target, bool is_met) {
    return context.device.is_cpu() ? "" : fmt::format(" (target {}: {})", target, is_met ? "met" : "missed");
}

Result check_clock(const CheckContext& context) {
    Executor executor(context.device);
    if (!executor.clock().is_running())
        return skipped("the driver stamps no times, so kernels are timed on the host");
    Engine engine(context.catalogue, executor);
    const Timer fill =
        frame_timer_factory(context, context.request("fill", nullptr, size_4k), TimedSpan::Kernels)(engine);
    const Stopwatch host;
    const double ms = fill(), host_ms = host.ms();
    if (!(ms > 1e-3 && ms < 1.1 * host_ms + 1))
        throw Error("the driver says that a kernel took {}, and the host waited {}", format_duration(ms),
                    format_duration(host_ms));
    const double rate = executor.clock().rate();
    return passed(rate == 1 ? "the driver's times are plausible"
                            : fmt::format("the driver's times are {:.3g} times too small, and are corrected",
                                          1 / rate));
}

Result time_bandwidth(const CheckContext& context, const SpeedComparison::TimerFactory& factory,
                      std::size_t bytes) {
    SpeedComparison comparison(context);
    const double ms = comparison.run({factory})[0];
    return passed(fmt::format("{} at 4K, which is {} a second{}", format_duration(ms),
                              format_bytes(static_cast<double>(bytes) / ms * 1000), comparison.cpu_note()));
}

Result time_fill(const CheckContext& context) {
    return time_bandwidth(
        context, frame_timer_factory(context, context.request("fill", nullptr, size_4k), TimedSpan::Kernels),
        size_4k.area() * pixel_bytes(Format::Rgba8));
}

Result time_copy(const CheckContext& context) {
    const std::size_t bytes = 2 * size_4k.area() * pixel_bytes(Format::Rgba8);
    return time_bandwidth(
        context, [bytes](Engine& engine) { return copy_timer(engine, bytes); }, bytes);
}

Result time_field(const CheckContext& context) {
    const Image grid = reference::rough_grid({size_4k.width / 4, size_4k.height / 4});
    Request request = context.request("field", &grid, size_4k, {"min=0", "max=1"});
    Strings labels;
    std::vector<SpeedComparison::TimerFactory> factories;
    const auto add = [&](const std::string& variant, const std::string& shape) {
        request.variant = variant;
        if (!shape.empty()) request.shape = shape_named(shape);
        labels.push_back(shape.empty() ? variant : fmt::format("{} in the shape {}", variant, shape));
        factories.push_back(frame_timer_factory(context, request, TimedSpan::Kernels));
    };
    add("fused", "");
    add("split", "");
    // Which of a GPU's tuned shapes is best cannot be known beforehand.
    for (const std::string& shape : context.device.shapes())
        if (!context.is_quick && !context.device.is_cpu() && !shape.empty() && shape != "gpu" &&
            shape_named(shape).tuned)
            add("fused", shape);
    factories.push_back(
        frame_timer_factory(context, context.request("fill", nullptr, size_4k), TimedSpan::Kernels));

    SpeedComparison comparison(context);
    const std::vector<double> ms = comparison.run(factories);
    for (std::size_t i = 0; i < labels.size(); ++i)
        labels[i] += fmt::format(": {} at 4K, {:.3g} times fill", format_duration(ms[i]), ms[i] / ms.back());
    labels[0] += against_target(context, "2", ms[0] <= 2 * ms.back()) + comparison.cpu_note();
    return passed(fmt::format("{}", fmt::join(labels, "\n")));
}

Result time_demo(const CheckContext& context, const std::string& demo) {
    SpeedComparison comparison(context);
    const double ms = comparison.run(
        {frame_timer_factory(context, context.request(demo, nullptr, size_4k), TimedSpan::Frame)})[0];
    return passed(fmt::format("{} a frame at 4K, or {} a second{}{}", format_duration(ms),
                              format_figure(1000 / ms), against_target(context, "60", 1000 / ms >= 60),
                              comparison.cpu_note()));
}

}  // namespace

std::vector<Check> speed_checks(const Catalogue& catalogue) {
    std::vector<Check> checks{{"clock", true, check_clock},
                              {"speed of fill", true, time_fill},
                              {"speed of a copy", true, time_copy},
                              {"speed of field", true, time_field}};
    for (const std::string& demo : catalogue.demo_names())
        checks.push_back({"speed of " + demo, false,
                          [demo](const CheckContext& context) { return time_demo(context, demo); }});
    return checks;
}

}  // namespace cleave::doctor
