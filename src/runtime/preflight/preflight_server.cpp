#include "runtime/preflight/preflight_server.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <chrono>
#include <string>
#include <vector>

#include "runtime/preflight/guarded_buffers.hpp"
#include "runtime/preflight/launch_timeout.hpp"

namespace cleave {
namespace {

/// Returns a smaller picture with pixels from all over `image`, so that the miniature sees most of its
/// values.
Image sampled(const ImageView& image, Size size) {
    const auto spread = [](int i, int count, int whole) {
        return static_cast<int>((2LL * i + 1) * whole / (2LL * count));
    };
    Image sample{.size = size, .channels = image.channels, .is_data = image.is_data};
    for (int y = 0; y < size.height; ++y)
        for (int x = 0; x < size.width; ++x)
            for (int channel = 0; channel < image.channels; ++channel)
                sample.values.push_back(image.at(spread(x, size.width, image.size.width),
                                                 spread(y, size.height, image.size.height), channel));
    return sample;
}

/// Answers the parent's requests by running each plan in guarded buffers.
class PreflightServer {
public:
    PreflightServer(const ProcessChannel& parent, const Device& device, const Catalogue& catalogue,
                    std::function<void()> exit_at_once)
        : parent_(parent), catalogue_(catalogue), exit_at_once_(std::move(exit_at_once)), executor_(device) {}

    void serve() {
        for (PreflightRequest request; receive(parent_, request);) {
            inputs_.resize(request.inputs.size());
            for (std::size_t i = 0; i < inputs_.size(); ++i)
                if (request.inputs[i]) inputs_[i] = request.inputs[i];
            // The launches after the user's last kernel cannot fail, so they are dropped.
            while (!request.plan.launches.back().is_users_kernel()) request.plan.launches.pop_back();
            for (Launch& launch : request.plan.launches)
                if (request.in_small_parts && launch.is_users_kernel())
                    allow_small_parts(launch.kernel(), executor_.device(), catalogue_);
            try {
                PreflightReport report = run(request, GuardedMemory::GuardedEnd::End, {});
                if (report.kind == PreflightReport::Passed) {
                    // The first run's time may include compiling, so the shorter time is reported.
                    const double first_ms = report.ms;
                    report = run(request, GuardedMemory::GuardedEnd::Start, {1.5f, 90});
                    if (report.kind == PreflightReport::Passed) report.ms = std::min(report.ms, first_ms);
                }
                send(parent_, report);
                if (request.expects_edits) warm_up_if_idle(request.plan.launches.back().kernel().code);
            } catch (const LanesFailure& error) {
                send(parent_, {.kind = PreflightReport::LanesFailed, .diagnostics = error.diagnostics()});
            } catch (const BuildError& error) {
                send(parent_, {.kind = PreflightReport::BuildFailed, .diagnostics = error.diagnostics()});
            } catch (const std::exception& error) {
                if (executor_.is_lost())
                    end_with({.kind = PreflightReport::Lost, .launch = running_, .error = describe(error)});
                send(parent_, {.kind = PreflightReport::Failed,
                               .error = describe(error),
                               .diagnostics = as_error(error).diagnostics()});
            }
        }
    }

private:
    /// Compiles a copy of the code under a new name. A driver's first real build takes most of a second
    /// longer than later ones, and every build so far may have come from its cache. The user's first save
    /// should not pay for that.
    void warm_up_if_idle(const KernelCode& code) {
        if (is_warm_ || parent_.is_readable(std::chrono::milliseconds(200))) return;
        is_warm_ = true;
        const std::string unique_name =
            fmt::format("{}_{}", code.entry, std::chrono::system_clock::now().time_since_epoch().count());
        try {
            executor_.programs().kernel(
                fmt::format("#define {} {}\n{}", code.entry, unique_name, code.source.text()), unique_name);
        } catch (const std::exception&) {
            return;  // the compiler has run, which is all that is needed
        }
    }

    /// Sends the report and exits without cleaning up, which would wait for an endless kernel or use a lost
    /// context.
    void end_with(const PreflightReport& report) const {
        send(parent_, report);
        exit_at_once_();
    }

    std::vector<DeviceImage> buffers_for(const Plan& plan, GuardedBuffers& guarded) {
        std::vector<DeviceImage> buffers;
        for (const auto& [layout, input, is_persistent, is_spilled] : plan.buffers) {
            buffers.push_back(guarded.allocate(layout));
            if (!input) continue;
            const ImageView& whole = *inputs_.at(*input);
            if (whole.size == layout.size)
                executor_.upload(whole, buffers.back());
            else
                executor_.upload(sampled(whole, layout.size), buffers.back());
        }
        return buffers;
    }

    /// Runs the plan once. The report is Passed or Slow, because any other outcome ends the process.
    PreflightReport run(const PreflightRequest& request, GuardedMemory::GuardedEnd flush,
                        const FrameInputs& frame_inputs) {
        running_ = request.plan.launches.size() - 1;
        for (std::size_t i = 0; i < request.plan.launches.size(); ++i) {
            if (!request.plan.launches[i].is_kernel()) continue;
            send(parent_, {PreflightReport::Building, i});
            executor_.programs().kernel(request.plan.launches[i].kernel().code);
        }
        GuardedBuffers guarded(executor_, flush);
        PlanRunner runner(executor_, request.plan, buffers_for(request.plan, guarded));
        PreflightReport slowest{PreflightReport::Passed};
        for (std::size_t i = 0; i < request.plan.launches.size() && slowest.kind == PreflightReport::Passed;
             ++i) {
            if (!request.plan.launches[i].is_kernel()) continue;  // only kernels can hold a user's code
            // PoCL does most of its compiling at a kernel's first launch.
            if (request.plan.launches[i].kernel().code.is_generated() && executor_.device().is_cpu()) {
                send(parent_, {PreflightReport::Building, i});
                runner.launch_on_no_rows(i);
            }
            send(parent_, {PreflightReport::Starting, running_ = i});
            if (!request.plan.launches[i].is_users_kernel()) {
                runner.run_alone(i, frame_inputs);
                continue;
            }
            const PreflightReport report = launch_with_timeout(executor_, runner, i, frame_inputs, request);
            if (report.kind == PreflightReport::Hung || report.kind == PreflightReport::Lost)
                end_with(report);
            if (!guarded.are_margins_intact()) end_with({PreflightReport::OutOfBounds, i});
            if (report.kind == PreflightReport::Slow || report.ms > slowest.ms) slowest = report;
        }
        return slowest;
    }

    const ProcessChannel& parent_;
    const Catalogue& catalogue_;
    std::function<void()> exit_at_once_;
    Executor executor_;
    std::size_t running_ = 0;
    Images inputs_;
    bool is_warm_ = false;
};

}  // namespace

void serve_preflights(const ProcessChannel& parent, const Device& device, const Catalogue& catalogue,
                      const std::function<void()>& exit_at_once) {
    PreflightServer(parent, device, catalogue, exit_at_once).serve();
}

}  // namespace cleave
