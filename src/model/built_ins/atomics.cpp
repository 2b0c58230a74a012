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
        {"load", [](Bits old, Bits, Bits) { return old; }},
        {"cmpxchg", [](Bits old, Bits expected, Bits wanted) { return old == expected ? wanted : old; }}};
    if (is_signed && name == "min")
        return [](Bits old, Bits a, Bits) { return with_sign(a) < with_sign(old) ? a : old; };
    if (is_signed && name == "max")
        return [](Bits old, Bits a, Bits) { return with_sign(a) > with_sign(old) ? a : old; };
    const auto found = updates.find(name);
    return found != updates.end() ? found->second : nullptr;
}

}  // namespace

BuiltIn atomic_function(const BuiltInCall& call) {
    std::string_view name = call.name();
    if (!name.starts_with("atomic_") && !name.starts_with("atom_")) return {};
    name.remove_prefix(name.find('_') + 1);
    if (name.starts_with("fetch_")) name.remove_prefix(name.find('_') + 1);
    if (name.ends_with("_explicit")) name = name.substr(0, name.rfind('_'));
    if (call.arity() == 0 || !call.pointee(0).is_scalar()) return {};
    const Scalar scalar = scalar_of(call.pointee(0));
    const Update update = update_named(name, !is_unsigned(scalar));
    if (update == nullptr || (is_floating(scalar) && !is_in_word_list(name, "xchg exchange store load")))
        return {};

    const AccessKind kind =
        is_in_word_list(name, "cmpxchg min max and or") ? AccessKind::CheckingAtomic : AccessKind::Atomic;
    return [=, site = call.site, may_lock = is_in_word_list(name, "xchg exchange cmpxchg load")](
               Machine& machine, const Arguments& given) {
        const Column a = given.size() > 1 ? given[1][0] : Column(),
                     b = given.size() > 2 ? given[2][0] : Column();
        Value old{update_atomically(
            machine, site, given[0][0], scalar, kind, greater_origins(machine.mask, a.origins, b.origins),
            [&](Bits held, std::size_t lane) { return update(held, a.bits[lane], b.bits[lane]); })};
        machine.races.note_atomic(may_lock);
        return old;
    };
}

}  // namespace cleave::model
