#include "compiler/schedule/view_plan.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>

#include "compiler/codegen/launches.hpp"

namespace cleave {
namespace {

/// Adds the drawing of `other`, which has the same states, and returns where its result now is.
std::size_t append(Plan& plan, const Plan& other) {
    // States come first among a plan's buffers.
    const auto lasting =
        static_cast<std::size_t>(std::ranges::count(other.buffers, true, &PlannedBuffer::is_lasting));
    const auto move = [lasting, shift = plan.buffers.size() - lasting](std::size_t& buffer) {
        buffer += buffer < lasting ? 0 : shift;
    };
    std::ranges::copy(std::span(other.buffers).subspan(lasting), std::back_inserter(plan.buffers));
    const auto undrawn = static_cast<std::size_t>(
        std::ranges::find(other.launches, Phase::Draw, &Launch::phase) - other.launches.begin());
    for (Loop loop : other.loops) {
        if (loop.first < undrawn) continue;
        for (std::size_t* launch : {&loop.first, &loop.end}) *launch += plan.launches.size() - undrawn;
        for (std::size_t* buffer : {&loop.source, &loop.carried, &loop.result}) move(*buffer);
        plan.loops.push_back(loop);
    }
    for (Launch launch : std::span(other.launches).subspan(undrawn)) {
        for (Argument& argument : launch.arguments)
            if (auto* buffer = std::get_if<argument::Buffer>(&argument)) move(buffer->index);
        std::ranges::for_each(launch.cleared, move);
        std::ranges::for_each(launch.written, move);
        launch.for_view = true;
        plan.launches.push_back(std::move(launch));
    }
    std::size_t result = other.result.value();
    move(result);
    return result;
}

void add_picture(Launch& launch, std::string_view side, const BufferSlot& slot, const ViewedPlan& viewed) {
    const auto end = [&](double value, double place) -> Argument {
        const auto& range = viewed.contrast.widening;
        return range ? Argument(range_limit_argument(value, {*range, place, true}))
                     : static_cast<float>(value);
    };
    argument::Data lattice{
        std::vector<std::uint32_t>(std::max<std::size_t>(4, viewed.colours.values.size()))};
    std::ranges::transform(viewed.colours.values, lattice.words.begin(),
                           [](float value) { return std::bit_cast<std::uint32_t>(value); });
    launch.source += fmt::format("#define {0}_TYPE {1}\n#define {0}_IS_SRGB {2:d}\n", side,
                                 type_name(slot.layout.format), viewed.colours.side == 0);
    launch.arguments.insert(launch.arguments.end(),
                            {argument::Buffer{slot.index}, slot.layout.pitch(), slot.layout.size.width,
                             slot.layout.size.height, end(viewed.contrast.range.low, 0),
                             end(viewed.contrast.range.high, 1), std::move(lattice), viewed.colours.side});
}

}  // namespace

Plan with_view(ViewedPlan shown, const std::optional<ViewedPlan>& other, const ViewSettings& look,
               const PlanOptions& options, const Catalogue& catalogue) {
    Plan plan = std::move(shown.plan);
    const std::size_t result = plan.result.value(), second = other ? append(plan, other->plan) : result;
    const Argument target = add_target(plan, options.sink);

    Launch launch{.kernel = "view", .source = switches(options.shape, target), .for_view = true};
    add_picture(launch, "SHOWN", {result, plan.buffers[result].layout}, shown);
    add_picture(launch, "OTHER", {second, plan.buffers[second].layout}, other ? *other : shown);
    launch.source += catalogue.engine_source("view.cl");
    const auto comparison = other ? look.comparison : ViewSettings::Comparison::None;
    const float wipe =
        comparison == ViewSettings::Comparison::Wipe ? look.wipe * static_cast<float>(plan.size.width) : 0;
    launch.arguments.insert(
        launch.arguments.end(),
        {target, BufferLayout{plan.size}.pitch(), wipe,
         comparison == ViewSettings::Comparison::Difference ? look.gain : 0.0f, look.marks ? 1 : 0});
    launch.cover(extent_of(plan.size), pixel_group(options));
    plan.launches.push_back(std::move(launch));
    return plan;
}

}  // namespace cleave
