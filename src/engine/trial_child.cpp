#include <algorithm>
#include <cstdlib>
#include <list>
#include <thread>

#include "compute/run.hpp"
#include "core/stopwatch.hpp"
#include "engine/trial.hpp"
#include "platform/fenced_memory.hpp"

namespace cleave {
namespace {

/// Pixels from all over the picture, so that the miniature meets most of its values.
Image sampled(const Image& image, Size size) {
    const auto spread = [](int i, int count, int whole) {
        return static_cast<int>((2LL * i + 1) * whole / (2LL * count));
    };
    Image sample{size, image.channels};
    for (int y = 0; y < size.height; ++y)
        for (int x = 0; x < size.width; ++x)
            for (int channel = 0; channel < image.channels; ++channel)
                sample.values.push_back(image.at(spread(x, size.width, image.size.width),
                                                 spread(y, size.height, image.size.height), channel));
    return sample;
}

/// Whether it finished in time. A driver may compile before it starts a kernel, which does not count.
bool finishes(const cl::Event& event, double limit_s) {
    const Stopwatch waiting;
    for (Stopwatch running; !is_complete(event);) {
        const bool has_started = event.getInfo<CL_EVENT_COMMAND_EXECUTION_STATUS>() <= CL_RUNNING;
        if (!has_started && waiting.ms() < 6000 * limit_s) running = {};
        if (running.ms() > 1000 * limit_s) return false;
        std::this_thread::sleep_for(std::chrono::duration<double, std::milli>(0.05 + waiting.ms() / 50));
    }
    return true;
}

class Child {
public:
    explicit Child(const Device& device) : executor_(device) {}

    void serve() {
        for (TrialOrder order; receive(parent_, order);) {
            inputs_.resize(order.inputs.size());
            for (std::size_t i = 0; i < inputs_.size(); ++i)
                if (order.inputs[i]) inputs_[i] = order.inputs[i];
            // Nothing after the last of the user's kernels can go wrong.
            while (order.plan.launches.back().origin.empty()) order.plan.launches.pop_back();
            try {
                const double ms = run(order, FencedMemory::Flush::End, {});
                run(order, FencedMemory::Flush::Start, {1.5f, 90});
                send(parent_, {.kind = TrialNews::Passed, .ms = ms});
                if (order.expects_edits) warm_up_if_idle(order.plan.launches.back());
            } catch (const std::exception& error) {
                send(parent_, {.kind = TrialNews::Failed, .error = describe(error)});
            }
        }
    }

private:
    /// A driver's first true build takes most of a second longer, and so far all may have come from its
    /// cache. The first save should not have to pay for that.
    void warm_up_if_idle(const Launch& launch) {
        if (is_warm_ || parent_.is_readable(std::chrono::milliseconds(200))) return;
        is_warm_ = true;
        const std::string unheard_of =
            fmt::format("{}_{}", launch.kernel, std::chrono::system_clock::now().time_since_epoch().count());
        try {
            executor_.programs().kernel(
                fmt::format("#define {} {}\n{}", launch.kernel, unheard_of, launch.source), unheard_of);
        } catch (const std::exception&) {
            return;  // the compiler has run, which is all that was wanted
        }
    }

    double run(const TrialOrder& order, FencedMemory::Flush flush, const Moment& moment) {
        for (const Launch& launch : order.plan.launches)
            if (launch.kind == Launch::Kind::Kernel)
                executor_.programs().kernel(launch.source, launch.kernel, launch.origin);
        executor_.queue().finish();
        memory_.clear();
        std::vector<DeviceImage> buffers;
        for (const auto& [layout, input, is_lasting, is_spilled] : order.plan.buffers) {
            buffers.push_back(executor_.allocate(layout, memory_.emplace_back(layout.bytes(), flush).data()));
            if (!input) continue;
            const Image& whole = *inputs_.at(*input);
            if (whole.size == layout.size)
                executor_.upload(whole, buffers.back());
            else
                executor_.upload(sampled(whole, layout.size), buffers.back());
        }
        Run run(executor_, order.plan, buffers);
        double slowest = 0;
        for (std::size_t i = 0; i < order.plan.launches.size(); ++i) {
            if (order.plan.launches[i].kind != Launch::Kind::Kernel) continue;  // none of it is a user's code
            send(parent_, {TrialNews::Starting, i});
            const cl::Event event = run.launch(i, moment);
            executor_.queue().flush();
            if (order.plan.launches[i].origin.empty()) {
                event.wait();
            } else if (finishes(event, order.limit_s)) {
                slowest = std::max(slowest, device_ms(event));
            } else {
                send(parent_, {TrialNews::Hung, i});
                std::_Exit(0);  // any clean-up would wait for the kernel
            }
        }
        return slowest;
    }

    Channel parent_ = take_over_standard_streams();
    std::list<FencedMemory> memory_;
    Executor executor_;
    Images inputs_;
    bool is_warm_ = false;
};

}  // namespace

void serve_trials(const Device& device) {
    Child(device).serve();
}

}  // namespace cleave
