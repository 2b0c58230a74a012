// These built-ins let a work-group copy between global and local memory, and wait for that.

#include <algorithm>

#include "model/built_ins/built_ins.hpp"
#include "model/machine/accesses.hpp"

namespace cleave::model {
namespace {

/// Notes that a copy is using `bytes` of local memory from `start` on, and returns its event. That is `event`
/// itself, unless it is 0.
Bits begin_copy(Machine& machine, Site site, Bits event, Bits start, Bits bytes, bool fills) {
    if (event == 0) event = ++machine.latest_event;
    const std::size_t memory = pointer::memory_of(start);
    const auto begin = static_cast<std::size_t>(pointer::offset_of(start));
    if (memory < machine.memories.size())
        machine.group_copies.push_back(
            {event, machine.line_of(site), &machine.memories[memory], begin, begin + bytes, fills});
    return event;
}

/// Any lane may copy any element. Here each copies its neighbour's, since it would most likely have written
/// its own. A warp's elements stay together, so that the counts are those of a plain loop.
BuiltIn group_copy(const BuiltInCall& call) {
    const bool is_strided = call.arity() == 5, gathers = call.argument(0).space == AddressSpace::Local;
    return [=, site = call.site, parts = parts_of(call.module, call.argument(0).element),
            bytes = call.pointee(0).bytes](Machine& machine, const Arguments& given) {
        const Mask all = machine.mask;
        const auto argument = [&](std::size_t index) { return given[index][0].bits[all.first()]; };
        machine.require_known(site, given[2][0], "decides a length");
        const Bits count = argument(2), stride = is_strided ? argument(3) : 1;
        for (Bits first = 0; first < count; first += all.group_items()) {
            const auto element_of = [&](std::size_t lane) {
                return first + std::min(lane ^ 1, all.group_items() - 1);
            };
            machine.mask = all.where([&](std::size_t lane) { return element_of(lane) < count; });
            if (machine.mask.empty()) break;
            const Column index{PerLane<Bits>::generate(machine.mask, element_of)};
            const auto address = [&](const Value& start, Bits step) {
                return compute(
                    machine.mask, [=](Bits a, Bits i) { return a + i * step * bytes; }, start[0], index);
            };
            store(machine, site, address(given[0], gathers ? 1 : stride), parts,
                  load(machine, site, address(given[1], gathers ? stride : 1), parts));
        }
        machine.mask = all;
        return Value{{begin_copy(machine, site, argument(given.size() - 1), argument(gathers ? 0 : 1),
                                 count * bytes, gathers)}};
    };
}

BuiltIn wait_for_copies(Site site) {
    return [site](Machine& machine, const Arguments& given) {
        machine.require_known(site, given[0][0], "decides a length");
        const std::size_t lane = machine.mask.first();
        const std::vector<Part> one_event = parts_in_a_row(Scalar::Ulong, 1);
        for (Bits i = 0; i < given[0][0].bits[lane] && !machine.group_copies.empty(); ++i) {
            const Column address = compute(
                machine.mask, [=](Bits list) { return list + i * sizeof(Bits); }, given[1][0]);
            const Bits event = load(machine, site, address, one_event)[0].bits[lane];
            std::erase_if(machine.group_copies, [&](const GroupCopy& copy) { return copy.event == event; });
        }
        machine.barrier(site, true, true);
        return Value();
    };
}

}  // namespace

BuiltIn group_copy_function(const BuiltInCall& call) {
    if (call.name() == "wait_group_events") return wait_for_copies(call.site);
    if (is_in_word_list(call.name(), "async_work_group_copy async_work_group_strided_copy"))
        return group_copy(call);
    return {};
}

}  // namespace cleave::model
