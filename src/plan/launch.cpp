#include "plan/launch.hpp"

#include <algorithm>

#include "core/overloaded.hpp"
#include "core/rounding.hpp"

namespace cleave {

void KernelCall::cover(Extent wanted, Extent group) {
    group_size = group;
    grouping.wanted = wanted;
    if (grouping.is_per_pixel || grouping.column_rows)
        grouping.tile =
            Size{static_cast<int>(group[0]), static_cast<int>(group[1]) * grouping.column_rows.value_or(1)};
    for (const std::size_t axis : {0, 1})
        items.at(axis) = round_up_to_multiple(wanted.at(axis), group.at(axis));
}

std::string Launch::name() const {
    return std::visit(Overloaded{[](const KernelCall& call) { return call.code.entry; },
                                 [](const HostCall& call) { return call.name; },
                                 [](const BufferTransfer& transfer) -> std::string {
                                     return transfer.direction == BufferTransfer::Direction::ToHost
                                                ? "to the host"
                                                : "to the device";
                                 }},
                      work);
}

CommandKind Launch::command_kind() const {
    return is_kernel() ? CommandKind::Kernel : is_host_call() ? CommandKind::Host : CommandKind::Transfer;
}

std::vector<std::size_t> Launch::buffers() const {
    std::vector<std::size_t> all;
    std::visit(Overloaded{[&](const KernelCall& call) {
                              for (const Argument& argument : call.arguments)
                                  if (const auto* buffer = std::get_if<argument::Buffer>(&argument))
                                      all.push_back(buffer->index);
                          },
                          [&](const HostCall& call) {
                              all = call.inputs;
                              all.push_back(call.output);
                          },
                          [&](const BufferTransfer& transfer) { all.push_back(transfer.buffer); }},
               work);
    return all;
}

Extent extent_of(Size size) {
    return {static_cast<std::size_t>(size.width), static_cast<std::size_t>(size.height)};
}

Extent pixel_group(std::size_t max_group_size, std::size_t wanted_items) {
    const std::size_t items = std::min(wanted_items, max_group_size),
                      across = std::min<std::size_t>(32, items);
    return {across, items / across};
}

}  // namespace cleave
