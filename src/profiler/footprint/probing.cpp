#include <algorithm>
#include <bit>
#include <cmath>
#include <deque>
#include <random>

#include "core/rounding.hpp"
#include "core/timing/stopwatch.hpp"
#include "profiler/footprint/subgraph.hpp"

namespace cleave {
namespace {

constexpr double probing_budget_ms = 3000;

/// Noise near one end of the picture's range. A least or a greatest value answers to only one end, and a
/// kernel may use values as places, so none lies outside.
Image disturbed(Image picture, bool is_high) {
    Range range = finite_range(picture.values);
    if (!(range.low < range.high)) range = {0, 1};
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

/// The whole work-groups that hold those pixels' work-items.
LaunchPacer::Piece piece_covering(const Launch& launch, Rect part) {
    const Extent group = launch.kernel().group_size.value_or(Extent{1, 1});
    const Extent from{part.x / group[0], part.y / group[1]},
        to{parts_to_cover(part.x + part.size.width, group[0]),
           parts_to_cover(part.y + part.size.height, group[1])};
    return {{from[0] * group[0], from[1] * group[1]},
            {(to[0] - from[0]) * group[0], (to[1] - from[1]) * group[1]}};
}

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
                const DeviceImage copy = executor_.allocate(run_.buffers()[i].layout);
                executor_.upload(picture, copy);
                return copy;
            };
            const Image& picture = *subgraph.pictures[*input];
            inputs_[*input].push_back(
                {run_.buffers()[i],
                 on_device(picture),
                 {on_device(disturbed(picture, false)), on_device(disturbed(picture, true))}});
        }
    }

    SourcePixels find(const Pixels& wanted, const std::stop_token& stop) {
        watch(wanted, stop);
        SourcePixels sources{.method = Footprint::Method::Probed};
        for (const std::vector<Copy>& input : inputs_) {
            const Size size = input.at(0).live.layout.size;
            Pixels& found = sources.pixels.emplace_back();
            std::deque<Rect> due{{0, 0, size}};
            for (const Stopwatch spent; !due.empty() && spent.ms() < probing_budget_ms; due.pop_front()) {
                const Rect part = due.front();
                if (!matters(input, part, 0) && !matters(input, part, 1)) continue;
                if (part.size.area() == 1) found.push_back(part.y * size.width + part.x);
                if (part.size.area() > 1) std::ranges::copy(halves_of(part), std::back_inserter(due));
            }
            for (const Rect& part : due) {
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
    /// An input in one layout.
    struct Copy {
        DeviceImage live, original;
        std::array<DeviceImage, 2> noises;
    };

    static PlanRunner start(Engine& engine, const Subgraph& subgraph) {
        Executor& executor = engine.executor();
        // Not tuned: a kernel's twin for a CPU seldom has a work-item for each pixel.
        const PlanOptions options{.shape = {executor.device().shape().device_class, false, false, false},
                                  .max_group_size = executor.device().max_group_size,
                                  .inputs_move = true};
        const Plan plan = make_plan(subgraph.graph, automatic_variant(), options, engine.code());
        return {executor, plan, buffers_for(plan, subgraph, executor)};
    }

    /// Where a kernel's work-items write their own pixels, only those that are watched need to run.
    void watch(const Pixels& wanted, const std::stop_token& stop) {
        wanted_ = wanted;
        stop_ = stop;
        bounds_ = bounds_of(wanted, run_.plan().size);
        runs_in_part_ = false;
        usual_ = look();
        const Plan& plan = run_.plan();
        if (!plan.loops.empty() || plan.has_host_calls()) return;
        for (const Launch& launch : plan.launches)
            for (const std::size_t buffer : launch.written) executor_.clear(run_.buffers()[buffer]);
        runs_in_part_ = true;
        runs_in_part_ = look() == usual_ && usual_ != std::vector<std::uint32_t>(usual_.size());
    }

    /// The bits of the watched pixels.
    std::vector<std::uint32_t> look() {
        if (stop_.stop_requested()) throw Cancelled{};
        const Plan& plan = run_.plan();
        if (!runs_in_part_) run_.enqueue(frame_inputs_, nullptr, stop_);
        for (std::size_t i = 0; runs_in_part_ && i < plan.launches.size(); ++i) {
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

    bool matters(const std::vector<Copy>& input, Rect part, std::size_t noise) {
        const auto restore = [&] {
            for (const Copy& copy : input) executor_.copy_part(copy.original, copy.live, part);
        };
        for (const Copy& copy : input) executor_.copy_part(copy.noises.at(noise), copy.live, part);
        try {
            const bool changes = look() != usual_;
            restore();
            return changes;
        } catch (const Cancelled&) {
            restore();
            throw;
        }
    }

    Executor& executor_;
    FrameInputs frame_inputs_;
    std::vector<std::vector<Copy>> inputs_;
    PlanRunner run_;
    Pixels wanted_;
    std::stop_token stop_;
    Rect bounds_;
    bool runs_in_part_ = false;
    std::vector<std::uint32_t> usual_;
};

}  // namespace

FindSources by_probing(Engine& engine, const Subgraph& subgraph, const FrameInputs& frame_inputs) {
    return [prober = std::make_shared<Prober>(engine, subgraph, frame_inputs)](
               const Pixels& wanted, const std::stop_token& stop) { return prober->find(wanted, stop); };
}

}  // namespace cleave
