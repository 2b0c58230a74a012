#include "engine/footage_range.hpp"

#include <algorithm>

#include "compute/frames.hpp"

namespace cleave {

std::optional<Extremes> extremes_over_footage(Executor& executor, const Catalogue& catalogue, const Run& run,
                                              std::span<const Input> inputs) {
    // The window may be showing the run's own inputs, so the samples go to others.
    std::vector<DeviceImage> buffers = run.buffers();
    std::map<std::size_t, const Footage*> recorded;
    for (std::size_t i = 0; i < buffers.size(); ++i) {
        const auto input = run.plan().buffers[i].input;
        const Footage* footage = input && *input < inputs.size() ? inputs[*input].footage.get() : nullptr;
        if (footage == nullptr || footage->is_live()) continue;
        recorded[*input] = footage;
        buffers[i] = executor.allocate(buffers[i].layout);
    }
    if (recorded.empty()) return std::nullopt;

    Run sampler(executor, run.plan(), buffers, run.simulation());
    const auto [leader, leading] = *recorded.begin();
    recorded.erase(recorded.begin());
    FrameFeed feed(executor, catalogue, sampler, leader, leading->example());
    Extremes extremes;
    leading->for_each_sample([&, rate = leading->timing.rate.value()](int number, const Frame& frame) {
        feed.put(frame);
        for (const auto& [input, footage] : recorded)
            if (const auto other = footage->frames_from(std::min(number, footage->frames - 1))->next())
                FrameFeed(executor, catalogue, sampler, input, *other).put(*other);
        sampler.enqueue({number / rate, static_cast<std::uint32_t>(number)});
        extremes.include(measure_extremes(executor, catalogue, sampler.result()));
    });
    return extremes;
}

}  // namespace cleave
