#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <cstdint>
#include <deque>
#include <iterator>
#include <memory>
#include <random>
#include <stop_token>
#include <vector>

#include "core/error.hpp"
#include "core/rounding.hpp"
#include "core/timing/stopwatch.hpp"
#include "profiler/footprint/subgraph.hpp"

namespace cleave {
namespace {

constexpr double probing_budget_ms = 3000;

/// Returns the picture filled with noise near one end of its range. Both ends must be tried, because a
/// minimum or a maximum responds to only one. The noise stays inside the range, because a kernel may use the
/// values as coordinates.
Image noise_like(Image picture, bool is_high) {
    Range range = finite_range(picture.values);
    if (!(range.low < range.high)) range = {0, 1};
    picture.integers.reset();
    std::minstd_rand random(std::random_device{}());
    std::uniform_real_distribution share(0.0, 0.1);
    for (float& value : picture.values)
        value =
            static_cast<float>(std::lerp(range.low, range.high, is_high ? 1 - share(random) : share(random)));
    return picture;
}

std::array<Rect, 2> halves_of(Rect part) {
    const auto [width, height] = part.size;
    if (width >= height)
        return {{{part.x, part.y, {width / 2, height}},
                 {part.x + width / 2, part.y, {width - width / 2, height}}}};
    return {
        {{part.x, part.y, {width, height / 2}}, {part.x, part.y + height / 2, {width, height - height / 2}}}};
}

/// Returns the whole work-groups that cover the work-items of those pixels.
LaunchPacer::Piece piece_covering(const Launch& launch, Rect part) {
    const Extent group = launch.kernel().group_size.value_or(Extent{1, 1});
    const Extent from{part.x / group[0], part.y / group[1]},
        to{ceil_div(part.x + part.size.width, group[0]), ceil_div(part.y + part.size.height, group[1])};
    return {{from[0] * group[0], from[1] * group[1]},
            {(to[0] - from[0]) * group[0], (to[1] - from[1]) * group[1]}};
}

/// Finds the input pixels that some output pixels depend on. It replaces a part of an input with noise, and
/// halves each part that changes the output, down to single pixels. Parts that are left when the time runs
/// out are counted whole.
class Prober {
public:
    Prober(Engine& engine, const Subgraph& subgraph, const FrameInputs& frame_inputs)
        : executor_(engine.executor()),
          frame_inputs_(frame_inputs),
          inputs_(subgraph.sources.size()),
          run_(start(engine, subgraph)) {
        for (std::size_t i = 0; i < run_.buffers().size(); ++i) {
            const auto input = run_.plan().buffers[i].input;
            if (!input) continue;
            const auto on_device = [&](const Image& picture) {
                const DeviceImage image = executor_.allocate(run_.buffers()[i].layout);
                executor_.upload(picture, image);
                return image;
            };
            const Image& picture = *subgraph.pictures[*input];
            inputs_[*input].push_back(
                {run_.buffers()[i],
                 on_device(picture),
                 {on_device(noise_like(picture, false)), on_device(noise_like(picture, true))}});
        }
    }

    SourcePixels find(const Pixels& wanted, const std::stop_token& stop) {
        select_outputs(wanted, stop);
        SourcePixels sources{.method = Footprint::Method::Probed};
        for (const std::vector<InputBuffers>& input : inputs_) {
            const Size size = input.at(0).live.layout.size;
            Pixels& found = sources.pixels.emplace_back();
            std::deque<Rect> pending{{0, 0, size}};
            for (const Stopwatch spent; !pending.empty() && spent.ms() < probing_budget_ms;
                 pending.pop_front()) {
                const Rect part = pending.front();
                if (!affects_outputs(input, part, 0) && !affects_outputs(input, part, 1)) continue;
                if (part.size.area() == 1) found.push_back(part.y * size.width + part.x);
                if (part.size.area() > 1) std::ranges::copy(halves_of(part), std::back_inserter(pending));
            }
            for (const Rect& part : pending) {
                sources.method = Footprint::Method::Bounded;
                for (int y = part.y; y < part.y + part.size.height; ++y)
                    for (int x = part.x; x < part.x + part.size.width; ++x)
                        found.push_back(y * size.width + x);
            }
            std::ranges::sort(found);
        }
        return sources;
    }

private:
    /// An input in one layout: the buffer that the kernel reads, its original contents, and the two kinds of
    /// noise.
    struct InputBuffers {
        DeviceImage live, original;
        std::array<DeviceImage, 2> noises;
    };

    static PlanRunner start(Engine& engine, const Subgraph& subgraph) {
        Executor& executor = engine.executor();
        // Hand-tuned kernels are not used, because those for a CPU seldom have a work-item for each pixel.
        const PlanOptions options{.shape = {executor.device().shape().device_class, false, false, false},
                                  .max_group_size = executor.device().max_group_size,
                                  .inputs_move = true};
        const Plan plan = make_plan(subgraph.graph, automatic_variant(), options, engine.code());
        return {executor, plan, buffers_for(plan, subgraph, executor)};
    }

    /// Selects the output pixels to observe, and records their undisturbed values. If running only their own
    /// work-items gives the same values, later probes run only those.
    void select_outputs(const Pixels& wanted, const std::stop_token& stop) {
        wanted_ = wanted;
        stop_ = stop;
        bounds_ = bounds_of(wanted, run_.plan().size);
        runs_partially_ = false;
        undisturbed_ = compute_outputs();
        const Plan& plan = run_.plan();
        if (!plan.loops.empty() || plan.has_host_calls()) return;
        for (const Launch& launch : plan.launches)
            for (const std::size_t buffer : launch.written) executor_.clear(run_.buffers()[buffer]);
        runs_partially_ = true;
        runs_partially_ = compute_outputs() == undisturbed_ &&
                          undisturbed_ != std::vector<std::uint32_t>(undisturbed_.size());
    }

    /// Runs the plan, and returns the bits of the selected pixels.
    std::vector<std::uint32_t> compute_outputs() {
        if (stop_.stop_requested()) throw Cancelled{};
        const Plan& plan = run_.plan();
        if (!runs_partially_) run_.enqueue(frame_inputs_, nullptr, stop_);
        for (std::size_t i = 0; runs_partially_ && i < plan.launches.size(); ++i) {
            const Launch& launch = plan.launches[i];
            launch.is_kernel() && launch.kernel().grouping.is_per_pixel
                ? run_.launch_part(i, frame_inputs_, piece_covering(launch, bounds_))
                : run_.launch(i, frame_inputs_);
        }
        const Image part = executor_.download(run_.result(), bounds_);
        std::vector<std::uint32_t> bits;
        for (const std::uint32_t pixel : wanted_)
            for (int channel = 0; channel < part.channels; ++channel)
                bits.push_back(std::bit_cast<std::uint32_t>(
                    part.at(static_cast<int>(pixel) % plan.size.width - bounds_.x,
                            static_cast<int>(pixel) / plan.size.width - bounds_.y, channel)));
        return bits;
    }

    /// Returns whether noise in that part of the input changes the selected pixels.
    bool affects_outputs(const std::vector<InputBuffers>& input, Rect part, std::size_t noise) {
        const auto restore = [&] {
            for (const InputBuffers& buffers : input)
                executor_.copy_part(buffers.original, buffers.live, part);
        };
        for (const InputBuffers& buffers : input)
            executor_.copy_part(buffers.noises.at(noise), buffers.live, part);
        try {
            const bool changes = compute_outputs() != undisturbed_;
            restore();
            return changes;
        } catch (const Cancelled&) {
            restore();
            throw;
        }
    }

    Executor& executor_;
    FrameInputs frame_inputs_;
    std::vector<std::vector<InputBuffers>> inputs_;
    PlanRunner run_;
    Pixels wanted_;
    std::stop_token stop_;
    Rect bounds_;
    bool runs_partially_ = false;
    std::vector<std::uint32_t> undisturbed_;
};

}  // namespace

FindSources probing_finder(Engine& engine, const Subgraph& subgraph, const FrameInputs& frame_inputs) {
    return [prober = std::make_shared<Prober>(engine, subgraph, frame_inputs)](
               const Pixels& wanted, const std::stop_token& stop) { return prober->find(wanted, stop); };
}

}  // namespace cleave
