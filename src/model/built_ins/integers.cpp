// These are OpenCL's functions of integers.

#include <algorithm>
#include <bit>
#include <map>

#include "model/built_ins/built_ins.hpp"

namespace cleave::model {
namespace {

/// This holds any 64-bit integer, with or without a sign, and the exact sum of two.
__extension__ using Wide = __int128;
__extension__ using UnsignedWide = unsigned __int128;

struct Integers {
    Wide a, b, c;
    int bits;  ///< of the first argument's type

    Bits a_without_sign() const { return static_cast<Bits>(a) & ~Bits{0} >> (64 - bits); }
    Wide wrapped_product() const {
        return static_cast<Wide>(static_cast<UnsignedWide>(a) * static_cast<UnsignedWide>(b));
    }
};

Wide rotated(const Integers& n) {
    const auto turns = static_cast<int>(n.b & (n.bits - 1));
    return turns == 0 ? n.a : n.a_without_sign() << turns | n.a_without_sign() >> (n.bits - turns);
}

/// The product of two large ulongs does not fit, but it saturates whatever is added.
Wide saturating_mad(const Integers& n) {
    constexpr Wide huge = Wide{1} << 100;
    return n.a > 0 && n.b > 0 && n.a > huge / n.b ? huge : n.a * n.b + n.c;
}

}  // namespace

BuiltIn integer_function(const BuiltInCall& call) {
    using N = const Integers&;
    const std::map<std::string_view, Wide (*)(N)> functions{
        {"abs", [](N n) { return n.a < 0 ? -n.a : n.a; }},
        {"abs_diff", [](N n) { return n.a < n.b ? n.b - n.a : n.a - n.b; }},
        {"add_sat", [](N n) { return n.a + n.b; }},
        {"sub_sat", [](N n) { return n.a - n.b; }},
        {"mad_sat", saturating_mad},
        {"hadd", [](N n) { return (n.a + n.b) >> 1; }},
        {"rhadd", [](N n) { return (n.a + n.b + 1) >> 1; }},
        {"min", [](N n) { return std::min(n.a, n.b); }},
        {"max", [](N n) { return std::max(n.a, n.b); }},
        {"clamp", [](N n) { return std::min(std::max(n.a, n.b), n.c); }},
        {"clz", [](N n) -> Wide { return n.bits - static_cast<int>(std::bit_width(n.a_without_sign())); }},
        {"ctz", [](N n) -> Wide { return std::min(n.bits, std::countr_zero(n.a_without_sign())); }},
        {"popcount", [](N n) -> Wide { return std::popcount(n.a_without_sign()); }},
        {"mul24", [](N n) { return n.a * n.b; }},
        {"mad24", [](N n) { return n.a * n.b + n.c; }},
        {"mul_hi", [](N n) { return n.wrapped_product() >> n.bits; }},
        {"mad_hi", [](N n) { return (n.wrapped_product() >> n.bits) + n.c; }},
        {"rotate", rotated},
        {"upsample", [](N n) { return n.a << n.bits | n.b; }},
        {"__builtin_expect", [](N n) { return n.a; }}};
    const auto found = functions.find(call.name());
    if (found == functions.end() || is_floating(call.argument(0).scalar)) return {};

    const Scalar given = call.argument(0).scalar;
    const Wrap wrap(call.result().scalar);
    const bool is_ulong = given == Scalar::Ulong, saturates = call.name().ends_with("_sat");
    const Wide least = -static_cast<Wide>(wrap.sign), greatest = wrap.kept ^ wrap.sign;
    return for_components(
        call, 4,
        [=, function = found->second, bits = static_cast<int>(8 * bytes_of(given))](Bits a, Bits b, Bits c) {
            const auto wide = [=](Bits each) {
                return is_ulong ? Wide{each} : Wide{from_bits<std::int64_t>(each)};
            };
            const Wide exact = function({wide(a), wide(b), wide(c), bits});
            return wrap(static_cast<Bits>(saturates ? std::clamp(exact, least, greatest) : exact));
        });
}

}  // namespace cleave::model
