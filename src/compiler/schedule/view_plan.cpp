#include "compiler/schedule/view_plan.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <cstdint>
#include <functional>
#include <span>
#include <string_view>
#include <variant>

#include "compiler/codegen/launches.hpp"
#include "core/overloaded.hpp"
#include "plan/pixel_access.hpp"

namespace cleave {
namespace {

/// Calls `visit` with a reference to each buffer index in the launch.
void for_each_buffer(Launch& launch, const std::function<void(std::size_t&)>& visit) {
    std::ranges::for_each(launch.written, visit);
    std::visit(Overloaded{[&](KernelCall& call) {
                              for (Argument& argument : call.arguments) {
                                  if (auto* buffer = std::get_if<argument::Buffer>(&argument))
                                      visit(buffer->index);
                                  if (auto* held = std::get_if<argument::RowsHeld>(&argument))
                                      visit(held->buffer);
                                  if (auto* read = std::get_if<argument::RowsRead>(&argument))
                                      visit(read->buffer);
                              }
                              std::ranges::for_each(call.cleared, visit);
                          },
                          [&](HostCall& call) {
                              std::ranges::for_each(call.inputs, visit);
                              visit(call.output);
                          },
                          [&](BufferTransfer& transfer) { visit(transfer.buffer); }},
               launch.work);
}

/// Appends the drawing launches of `other`, which must have the same states as `plan`. Returns the new index
/// of the buffer that holds the result of `other`.
std::size_t append(Plan& plan, const Plan& other) {
    // States come first among a plan's buffers.
    const auto lasting =
        static_cast<std::size_t>(std::ranges::count(other.buffers, true, &PlannedBuffer::is_persistent));
    const auto move = [lasting, shift = plan.buffers.size() - lasting](std::size_t& buffer) {
        buffer += buffer < lasting ? 0 : shift;
    };
    std::ranges::copy(std::span(other.buffers).subspan(lasting), std::back_inserter(plan.buffers));
    const auto first_draw = static_cast<std::size_t>(
        std::ranges::find(other.launches, Phase::Draw, &Launch::phase) - other.launches.begin());
    for (Loop loop : other.loops) {
        if (loop.first < first_draw) continue;
        for (std::size_t* launch : {&loop.first, &loop.end}) *launch += plan.launches.size() - first_draw;
        for (std::size_t* buffer : {&loop.source, &loop.carried, &loop.result}) move(*buffer);
        if (loop.unfinished_turns) move(*loop.unfinished_turns);
        plan.loops.push_back(loop);
    }
    for (Launch launch : std::span(other.launches).subspan(first_draw)) {
        for_each_buffer(launch, move);
        launch.for_view = true;
        plan.launches.push_back(std::move(launch));
    }
    for (PlannedHistory history : other.histories) {
        std::ranges::for_each(history.frames, move);
        history.name += "/compared";
        plan.histories.push_back(std::move(history));
    }
    plan.earlier_frames = std::max(plan.earlier_frames, other.earlier_frames);
    std::size_t result = other.result.value();
    move(result);
    return result;
}

/// Adds one picture's arguments to the call, and returns the #defines that describe it.
std::string add_picture(KernelCall& call, std::string_view side, const BufferSlot& slot,
                        const ViewedPlan& viewed) {
    const auto end = [&](double value, double place) -> Argument {
        const auto& range = viewed.contrast.widening;
        return range ? Argument(argument::Limit{value, {*range, place, true}}) : static_cast<float>(value);
    };
    argument::Data lattice{
        std::vector<std::uint32_t>(std::max<std::size_t>(4, viewed.colours.values.size()))};
    std::ranges::transform(viewed.colours.values, lattice.words.begin(),
                           [](float value) { return std::bit_cast<std::uint32_t>(value); });

    call.arguments.insert(call.arguments.end(),
                          {argument::Buffer{slot.index}, slot.layout.pitch(), slot.layout.size.width,
                           slot.layout.size.height, end(viewed.contrast.range.low, 0),
                           end(viewed.contrast.range.high, 1), std::move(lattice), viewed.colours.side});
    if (call.in_tiles)
        call.arguments.insert(call.arguments.end(),
                              {argument::RowsHeld{slot.index}, argument::RowsRead{slot.index}});
    const Format format = slot.layout.format;
    return fmt::format(
        "#define DEFINE_{0} {1}#define {0}_AS_COLOUR(pixel) {2}\n#define {0}_DATA_CHANNELS {3}\n#define "
        "{0}_IS_SRGB {4:d}\n",
        side, access_definition(lower_case(side), slot.layout),
        converted_pixel("pixel", format, is_data(format) ? Format::Data4 : Format::Float4),
        is_data(format) ? channels_of(format) : 0, viewed.colours.side == 0);
}

}  // namespace

Plan with_view(ViewedPlan shown, const std::optional<ViewedPlan>& other, const ViewSettings& view,
               const PlanOptions& options, CodeCache& code) {
    Plan plan = std::move(shown.plan);
    const std::size_t result = plan.result.value(), second = other ? append(plan, other->plan) : result;
    const Argument target = add_target(plan, options.sink);

    KernelCall call{.grouping = {.picture = plan.size, .is_per_pixel = true},
                    .slicing = KernelCall::Slicing::ByOrigin,
                    .in_tiles = plan.buffers[result].is_spilled || plan.buffers[second].is_spilled};
    std::string defines = shape_and_target_defines(options.shape, target);
    if (call.in_tiles) defines += "#define IN_TILES\n";
    defines += add_picture(call, "SHOWN", {result, plan.buffers[result].layout}, shown);
    defines += add_picture(call, "OTHER", {second, plan.buffers[second].layout}, other ? *other : shown);
    call.code = {"view", code.engine_kernel(defines, "view.cl")};
    const auto comparison = other ? view.comparison : ViewSettings::Comparison::None;
    const float wipe =
        comparison == ViewSettings::Comparison::Wipe ? view.wipe * static_cast<float>(plan.size.width) : 0;
    call.arguments.insert(call.arguments.end(),
                          {target, BufferLayout{plan.size}.pitch(), wipe,
                           comparison == ViewSettings::Comparison::Difference ? view.gain : 0.0f,
                           view.marks ? 1 : 0, view.channel.value_or(-1), argument::Origin{}});
    call.cover(extent_of(plan.size), pixel_group(options.max_group_size));
    plan.launches.push_back({.work = std::move(call), .for_view = true});
    return plan;
}

}  // namespace cleave
