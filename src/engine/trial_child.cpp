#include <algorithm>
#include <cstdlib>

#include "engine/guarded_buffers.hpp"
#include "engine/trial_process.hpp"
#include "engine/watched_launch.hpp"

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

class Child {
public:
    Child(const Device& device, const Catalogue& catalogue) : catalogue_(catalogue), executor_(device) {}

    void serve() {
        for (TrialOrder order; receive(parent_, order);) {
            inputs_.resize(order.inputs.size());
            for (std::size_t i = 0; i < inputs_.size(); ++i)
                if (order.inputs[i]) inputs_[i] = order.inputs[i];
            // Nothing after the last of the user's kernels can go wrong.
            while (order.plan.launches.back().origin.empty()) order.plan.launches.pop_back();
            for (Launch& launch : order.plan.launches)
                if (order.in_small_parts && !launch.origin.empty())
                    allow_small_parts(launch, executor_.device(), catalogue_);
            try {
                TrialNews news = run(order, FencedMemory::Flush::End, {});
                if (news.kind == TrialNews::Passed) {
                    // The first run may have waited for a compiler too.
                    const double first_ms = news.ms;
                    news = run(order, FencedMemory::Flush::Start, {1.5f, 90});
                    if (news.kind == TrialNews::Passed) news.ms = std::min(news.ms, first_ms);
                }
                send(parent_, news);
                if (order.expects_edits) warm_up_if_idle(order.plan.launches.back());
            } catch (const std::exception& error) {
                if (executor_.is_lost())
                    end_with({.kind = TrialNews::Lost, .launch = running_, .error = describe(error)});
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

    /// Any clean-up would wait for a kernel that never ends, or use a context that is dead.
    [[noreturn]] void end_with(const TrialNews& news) const {
        send(parent_, news);
        std::_Exit(0);
    }

    std::vector<DeviceImage> buffers_for(const Plan& plan, GuardedBuffers& guarded) {
        std::vector<DeviceImage> buffers;
        for (const auto& [layout, input, is_lasting, is_spilled] : plan.buffers) {
            buffers.push_back(guarded.allocate(layout));
            if (!input) continue;
            const Image& whole = *inputs_.at(*input);
            if (whole.size == layout.size)
                executor_.upload(whole, buffers.back());
            else
                executor_.upload(sampled(whole, layout.size), buffers.back());
        }
        return buffers;
    }

    /// The news is Passed or Slow, as anything else ends the process.
    TrialNews run(const TrialOrder& order, FencedMemory::Flush flush, const Moment& moment) {
        running_ = order.plan.launches.size() - 1;
        for (const Launch& launch : order.plan.launches)
            if (launch.kind == Launch::Kind::Kernel)
                executor_.programs().kernel(launch.source, launch.kernel, launch.origin);
        GuardedBuffers guarded(executor_, flush);
        Run run(executor_, order.plan, buffers_for(order.plan, guarded));
        TrialNews slowest{TrialNews::Passed};
        for (std::size_t i = 0; i < order.plan.launches.size() && slowest.kind == TrialNews::Passed; ++i) {
            if (order.plan.launches[i].kind != Launch::Kind::Kernel) continue;  // none of it is a user's code
            send(parent_, {TrialNews::Starting, running_ = i});
            if (order.plan.launches[i].origin.empty()) {
                run.run_alone(i, moment);
                continue;
            }
            const TrialNews news = watch_launch(executor_, run, i, moment, order);
            if (news.kind == TrialNews::Hung || news.kind == TrialNews::Lost) end_with(news);
            if (!guarded.are_margins_intact()) end_with({TrialNews::Strayed, i});
            if (news.kind == TrialNews::Slow || news.ms > slowest.ms) slowest = news;
        }
        return slowest;
    }

    Channel parent_ = take_over_standard_streams();
    const Catalogue& catalogue_;
    Executor executor_;
    std::size_t running_ = 0;
    Images inputs_;
    bool is_warm_ = false;
};

}  // namespace

void serve_trials(const Device& device, const Catalogue& catalogue) {
    Child(device, catalogue).serve();
}

}  // namespace cleave
