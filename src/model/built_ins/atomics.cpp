// These are the atomics of OpenCL 1.1, under their older names too, and those of OpenCL 2.

#include <map>

#include "model/built_ins/built_ins.hpp"
#include "model/machine/accesses.hpp"

namespace cleave::model {
namespace {

using Update = Bits (*)(Bits old, Bits operand, Bits other);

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
    const bool overwrites = is_in_word_list(name, "xchg exchange store init");
    if (update == nullptr || (is_floating(scalar) && !overwrites && name != "load")) return {};

    const auto kept_by = [overwrites, is_and = name == "and", is_or = name == "or"](Bits operand) {
        return overwrites ? 0 : is_and ? operand : is_or ? ~operand : all_bits;
    };
    const AccessKind kind = is_checking_atomic(call.name()) ? AccessKind::CheckingAtomic : AccessKind::Atomic;
    return [=, site = call.site, compares = name == "cmpxchg",
            may_lock = is_in_word_list(name, "xchg exchange cmpxchg load")](Machine& machine,
                                                                            const Arguments& given) {
        const Column a = given.size() > 1 ? given[1][0] : Column(),
                     b = given.size() > 2 ? given[2][0] : Column();
        const Atomic atomic{
            scalar, kind, for_lanes<Bits>(machine.mask, kept_by, a.bits),
            greater_origins(machine.mask, a.origins, b.origins),
            [&](Bits held, std::size_t lane) { return update(held, a.bits[lane], b.bits[lane]); }};
        Value old{update_atomically(machine, site, given[0][0], atomic)};
        const std::size_t memory = pointer::memory_of(given[0][0].bits[machine.mask.first()]);
        if (compares && memory < machine.memories.size())
            machine.races.note_comparing_atomic(machine.memories[memory]);
        machine.races.finish_atomic(may_lock);
        return old;
    };
}

}  // namespace cleave::model
