// These built-ins choose among values without a branch.

#include "model/built_ins/built_ins.hpp"

namespace cleave::model {
namespace {

Column top_bit(const Mask& mask, const Column& column, Scalar scalar) {
    return compute(
        mask, [top = 8 * bytes_of(scalar) - 1](Bits bits) { return bits >> top & 1; }, column);
}

BuiltIn selection(const BuiltInCall& call) {
    return [site = call.site, test_type = call.argument(2)](Machine& machine, const Arguments& given) {
        Value value = given[0];
        for (std::size_t i = 0; i < value.size(); ++i) {
            const Column& test = component(given[2], i);
            value[i] = choose(machine.mask,
                              test_type.is_vector() ? top_bit(machine.mask, test, test_type.scalar) : test,
                              given[1][i], value[i]);
        }
        return machine.operated(site, std::move(value), 3);
    };
}

BuiltIn bit_selection(const BuiltInCall& call) {
    return [site = call.site, wrap = Wrap(call.result().scalar)](Machine& machine, const Arguments& given) {
        const auto pick = [](Bits a, Bits b, Bits test) { return (a & ~test) | (b & test); };
        const auto unset = [=](Operand a, Operand b, Operand test) {
            return pick(a.unset, b.unset, test.bits) | test.unset;
        };
        Value value = given[0];
        for (std::size_t i = 0; i < value.size(); ++i)
            value[i] = compute_bits(machine.mask, wrap, pick, unset, value[i], given[1][i], given[2][i]);
        return machine.operated(site, std::move(value));
    };
}

BuiltIn any_or_all(const BuiltInCall& call) {
    return [site = call.site, scalar = call.argument(0).scalar, is_any = call.name() == "any"](
               Machine& machine, const Arguments& given) {
        Column result{is_any ? Bits{0} : Bits{1}};
        for (const Column& each : given[0])
            result = compute(
                machine.mask, [=](Bits a, Bits b) { return is_any ? a | b : a & b; }, result,
                top_bit(machine.mask, each, scalar));
        return machine.operated(site, {result}, 2 * given[0].size());
    };
}

/// Both `shuffle` and `shuffle2` end with a vector of indices.
BuiltIn shuffle(const BuiltInCall& call) {
    return [site = call.site, sources = call.name() == "shuffle" ? 1U : 2U](Machine& machine,
                                                                            const Arguments& given) {
        Value from, indices;
        for (std::size_t i = 0; i < given.size(); ++i) {
            Value& list = i < sources ? from : indices;
            list.insert(list.end(), given[i].begin(), given[i].end());
        }
        Value value(indices.size());
        for (std::size_t i = 0; i < value.size(); ++i) {
            for (std::size_t each = 0; each < from.size(); ++each) {
                const auto is_wanted = [&](Bits index) { return Bits{index % from.size() == each}; };
                value[i] =
                    choose(machine.mask, compute(machine.mask, is_wanted, indices[i]), from[each], value[i]);
            }
        }
        return machine.operated(site, std::move(value), indices[0].bits.is_uniform() ? 1 : 4 * from.size());
    };
}

}  // namespace

BuiltIn selecting_function(const BuiltInCall& call) {
    if (call.name() == "select") return selection(call);
    if (call.name() == "bitselect") return bit_selection(call);
    if (is_in_word_list(call.name(), "any all")) return any_or_all(call);
    if (is_in_word_list(call.name(), "shuffle shuffle2")) return shuffle(call);
    return {};
}

}  // namespace cleave::model
