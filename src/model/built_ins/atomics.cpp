// These are the atomics of OpenCL 1.1, under their older names too, and those of OpenCL 2.

#include <map>

#include "model/built_ins/built_ins.hpp"
#include "model/machine/accesses.hpp"

namespace cleave::model {
namespace {

using Update = Bits (*)(Bits old, Bits operand, Bits other);
using UnsetBits = Bits (*)(Operand old, Operand operand);

std::int64_t with_sign(Bits bits) {
    return from_bits<std::int64_t>(bits);
}

Update update_named(std::string_view name, bool is_signed) {
    const std::map<std::string_view, Update> updates{
        {"add", [](Bits old, Bits a, Bits) { return old + a; }},
        {"sub", [](Bits old, Bits a, Bits) { return old - a; }},
        {"inc", [](Bits old, Bits, Bits) { return old + 1; }},
        {"dec", [](Bits old, Bits, Bits) { return old - 1; }},
        {"and", [](Bits old, Bits a, Bits) { return old & a; }},
        {"or", [](Bits old, Bits a, Bits) { return old | a; }},
        {"xor", [](Bits old, Bits a, Bits) { return old ^ a; }},
        {"min", [](Bits old, Bits a, Bits) { return std::min(old, a); }},
        {"max", [](Bits old, Bits a, Bits) { return std::max(old, a); }},
        {"xchg", [](Bits, Bits a, Bits) { return a; }},
        {"exchange", [](Bits, Bits a, Bits) { return a; }},
        {"store", [](Bits, Bits a, Bits) { return a; }},
        {"init", [](Bits, Bits a, Bits) { return a; }},
        {"load", [](Bits old, Bits, Bits) { return old; }},
        {"cmpxchg", [](Bits old, Bits expected, Bits wanted) { return old == expected ? wanted : old; }}};
    if (is_signed && name == "min")
        return [](Bits old, Bits a, Bits) { return with_sign(a) < with_sign(old) ? a : old; };
    if (is_signed && name == "max")
        return [](Bits old, Bits a, Bits) { return with_sign(a) > with_sign(old) ? a : old; };
    const auto found = updates.find(name);
    return found != updates.end() ? found->second : nullptr;
}

bool overwrites(std::string_view name) {
    return is_in_word_list(name, "xchg exchange store init");
}

UnsetBits unset_bits_named(std::string_view name) {
    if (overwrites(name)) return [](Operand, Operand given) { return given.unset; };
    if (name == "load") return [](Operand old, Operand) { return old.unset; };
    if (name == "and") return unset_after_and;
    if (name == "or") return unset_after_or;
    if (name == "xor") return unset_after_xor;
    if (is_in_word_list(name, "add sub inc dec")) return unset_after_sum;
    return [](Operand old, Operand given) { return (old.unset | given.unset) == 0 ? 0 : all_bits; };
}

/// Returns "add" for `atomic_add`, `atom_add` or `atomic_fetch_add_explicit`, and nothing for what is no
/// atomic.
std::string_view operation_of(std::string_view name) {
    if (!name.starts_with("atomic_") && !name.starts_with("atom_")) return {};
    name.remove_prefix(name.find('_') + 1);
    if (name.starts_with("fetch_")) name.remove_prefix(name.find('_') + 1);
    return name.ends_with("_explicit") ? name.substr(0, name.rfind('_')) : name;
}

}  // namespace

bool is_checking_atomic(std::string_view name) {
    return !operation_of(name).empty() && is_in_word_list(operation_of(name), "cmpxchg min max and or");
}

BuiltIn atomic_function(const BuiltInCall& call) {
    const std::string_view name = operation_of(call.name());
    if (name.empty() || call.arity() == 0 || !call.pointee(0).is_scalar()) return {};
    const Scalar scalar = scalar_of(call.pointee(0));
    const Update update = update_named(name, !is_unsigned(scalar));
    if (update == nullptr || (is_floating(scalar) && !overwrites(name) && name != "load")) return {};

    const bool is_checking = is_checking_atomic(call.name());
    // Despite its name, `atomic_init` is a plain write.
    const AccessKind kind = name == "init"                         ? AccessKind::Write
                            : is_checking || call.is_result_tested ? AccessKind::CheckingAtomic
                                                                   : AccessKind::Atomic;
    return [=, site = call.site, unset_after = unset_bits_named(name), compares = name == "cmpxchg",
            may_lock = is_in_word_list(name, "xchg exchange cmpxchg load")](Machine& machine,
                                                                            const Arguments& given) {
        const Column a = given.size() > 1 ? given[1][0] : Column(),
                     b = given.size() > 2 ? given[2][0] : Column();
        const auto in_lane = [&](Operand held, std::size_t lane) {
            return Operand{update(held.bits, a.bits[lane], b.bits[lane]),
                           unset_after(held, {a.bits[lane], a.unset_in(lane) | b.unset_in(lane)})};
        };
        const Atomic atomic{scalar, kind, is_checking, greater_origins(machine.mask, a.origins, b.origins),
                            in_lane};
        Value old{update_atomically(machine, site, given[0][0], atomic)};
        const std::size_t memory = pointer::memory_of(given[0][0].bits[machine.mask.first()]);
        if (compares && memory < machine.memories.size())
            machine.races.note_comparing_atomic(machine.memories[memory]);
        machine.races.finish_atomic(may_lock);
        return old;
    };
}

}  // namespace cleave::model
