// These built-ins tell a work-item where it is, and let a work-group wait.

#include <map>
#include <utility>

#include "model/built_ins/built_ins.hpp"

namespace cleave::model {
namespace {

/// One of the functions that take a dimension.
struct Coordinate {
    Extent (*of)(const Machine&, std::size_t lane);
    bool varies = false;
    Bits beyond = 0;  ///< the result for a third dimension
};

Bits linear(Extent id, Extent size) {
    return id[1] * size[0] + id[0];
}

BuiltIn for_each_lane(Site site, Bits (*number)(const Machine&, std::size_t lane)) {
    return [=](Machine& machine, const Arguments&) {
        return machine.operated(site, {{PerLane<Bits>::generate(machine.mask, [&](std::size_t lane) {
                                    return number(machine, lane);
                                })}});
    };
}

}  // namespace

BuiltIn work_item_function(const BuiltInCall& call) {
    const std::map<std::string_view, Coordinate> coordinates{
        {"get_global_id",
         {[](const Machine& m, std::size_t lane) { return m.shape.global_id(m.group, lane); }, true}},
        {"get_local_id", {[](const Machine& m, std::size_t lane) { return m.shape.local_id(lane); }, true}},
        {"get_group_id", {[](const Machine& m, std::size_t) { return m.group; }}},
        {"get_global_offset", {[](const Machine& m, std::size_t) { return m.shape.first_item; }}},
        {"get_global_size", {[](const Machine& m, std::size_t) { return m.shape.items; }, false, 1}},
        {"get_local_size", {[](const Machine& m, std::size_t) { return m.shape.group_size; }, false, 1}},
        {"get_enqueued_local_size",
         {[](const Machine& m, std::size_t) { return m.shape.group_size; }, false, 1}},
        {"get_num_groups", {[](const Machine& m, std::size_t) { return m.shape.groups(); }, false, 1}}};
    if (call.name() == "get_work_dim") return [](Machine&, const Arguments&) { return Value{{2}}; };
    if (call.name() == "get_local_linear_id")
        return for_each_lane(call.site, [](const Machine&, std::size_t lane) -> Bits { return lane; });
    if (call.name() == "get_global_linear_id")
        return for_each_lane(call.site, [](const Machine& m, std::size_t lane) {
            return linear(m.shape.global_id(m.group, lane), m.shape.items) -
                   linear(m.shape.first_item, m.shape.items);
        });
    const auto found = coordinates.find(call.name());
    if (found == coordinates.end()) return {};
    return [site = call.site, coordinate = found->second](Machine& machine, const Arguments& given) {
        const PerLane<Bits>& axis = given[0][0].bits;
        const auto in_lane = [&](std::size_t lane) -> Bits {
            return axis[lane] < 2 ? coordinate.of(machine, lane)[axis[lane]] : coordinate.beyond;
        };
        const bool is_uniform = axis.is_uniform() &&
                                (!coordinate.varies || axis[0] > 1 || machine.shape.group_size[axis[0]] == 1);
        return machine.operated(
            site, {{is_uniform ? in_lane(0) : PerLane<Bits>::generate(machine.mask, in_lane)}}, 4);
    };
}

BuiltIn synchronising_function(const BuiltInCall& call) {
    constexpr Bits local_fence = 1, global_fence = 2;
    const Site site = call.site;
    if (is_in_word_list(call.name(), "barrier work_group_barrier"))
        return [site](Machine& machine, const Arguments& given) {
            const Bits flags = given[0][0].bits[machine.mask.first()];
            machine.barrier(site, (flags & local_fence) != 0, (flags & global_fence) != 0);
            return Value();
        };
    // A fence orders only one work-item's own accesses, so it makes no other work-item wait.
    if (is_in_word_list(call.name(), "mem_fence read_mem_fence write_mem_fence atomic_work_item_fence"))
        return [](Machine& machine, const Arguments&) {
            machine.races.note_fence();
            return Value();
        };
    if (call.name() == "prefetch") return [](Machine&, const Arguments&) { return Value(); };
    return {};
}

}  // namespace cleave::model
