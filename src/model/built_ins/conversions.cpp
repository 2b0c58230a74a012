// These built-ins convert numbers, and load and store vectors. Their names say how they round.

#include <algorithm>
#include <bit>
#include <cmath>

#include "model/built_ins/built_ins.hpp"
#include "model/machine/accesses.hpp"

namespace cleave::model {
namespace {

using Rounding = double (*)(double);

/// Returns null if the name asks for no rounding of its own.
Rounding rounding_named(std::string_view name) {
    if (name.ends_with("_rte")) return [](double x) { return std::rint(x); };
    if (name.ends_with("_rtz")) return [](double x) { return std::trunc(x); };
    if (name.ends_with("_rtp")) return [](double x) { return std::ceil(x); };
    if (name.ends_with("_rtn")) return [](double x) { return std::floor(x); };
    return nullptr;
}

Bits saturated(Bits bits, Scalar from, Wrap to) {
    if (!is_unsigned(from) && from_bits<std::int64_t>(bits) < 0)
        return to_bits(std::max(from_bits<std::int64_t>(bits), from_bits<std::int64_t>(-to.sign)));
    return std::min(bits, to.kept ^ to.sign);
}

/// Rounds a number to the 24 bits of a float.
double rounded_to_float(double number, Rounding round) {
    if (!std::isnormal(number)) return number;
    const int shift = 23 - std::ilogb(number);
    return std::ldexp(round(std::ldexp(number, shift)), -shift);
}

}  // namespace

BuiltIn converting_function(const BuiltInCall& call) {
    if (!call.name().starts_with("convert_")) return {};
    const Scalar from = scalar_of(call.argument(0)), to = scalar_of(call.result());
    if (!is_floating(from) && !is_floating(to)) {
        if (call.name().find("_sat") != std::string_view::npos)
            return for_components(
                call, 2, [=, wrap = Wrap(to)](Bits a, Bits, Bits) { return saturated(a, from, wrap); });
        return [site = call.site, cast = conversion(from, to)](Machine& machine, const Arguments& given) {
            Value value = given[0];
            for (Column& column : value) column = cast(machine.mask, column);
            return machine.operated(site, std::move(value), 2);
        };
    }
    return for_components(
        call, 4,
        [to, round = rounding_named(call.name()), source = AsReal(from), target = AsReal(to)](Bits a, Bits,
                                                                                              Bits) {
            const double number = source.read(a);
            if (round == nullptr || to == Scalar::Double) return target.make(number);
            return target.make(to == Scalar::Float ? rounded_to_float(number, round) : round(number));
        });
}

BuiltIn vector_access_function(const BuiltInCall& call) {
    const std::string_view name = call.name();
    const bool is_store = name.starts_with("vstore");
    if (!is_store && !name.starts_with("vload")) return {};
    const bool is_half = name.find("_half") != std::string_view::npos;
    const typed::Type& vector = is_store ? call.argument(0) : call.result();
    const std::vector<Part> parts = parts_in_a_row(is_half ? Scalar::Half : scalar_of(vector), vector.count);
    const bool is_aligned = name.find("a_half") != std::string_view::npos;
    const Bits step = bytes_of(parts[0].scalar) * (is_aligned ? std::bit_ceil(vector.count) : vector.count);
    const Rounding round = rounding_named(rounding_named(name) != nullptr ? name : "_rte");

    return [=, site = call.site, real = AsReal(vector.scalar)](Machine& machine, const Arguments& given) {
        const Column address = compute(
            machine.mask, [=](Bits start, Bits index) { return start + index * step; }, given.back()[0],
            given[given.size() - 2][0]);
        Value value = is_store ? given[0] : load(machine, site, address, parts);
        const auto convert = [&](Bits bits) {
            return is_store ? real_to_half(real.read(bits), round) : real.make(half_to_real(bits));
        };
        if (is_half) {
            for (Column& each : value) each = compute(machine.mask, convert, each);
            machine.spend(site, 10 * value.size() * machine.mask.count());
        }
        if (is_store) store(machine, site, address, parts, value);
        return value;
    };
}

}  // namespace cleave::model
