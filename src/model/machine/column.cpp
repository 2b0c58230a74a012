#include "model/machine/column.hpp"

namespace cleave::model {

PerLane<Origin> greater_origins(const Mask& mask, const PerLane<Origin>& a, const PerLane<Origin>& b) {
    if (a.is_always(origin::known)) return b;
    if (b.is_always(origin::known)) return a;
    return for_lanes<Origin>(
        mask, [](Origin x, Origin y) { return std::max(x, y); }, a, b);
}

Column as_if_set(const Mask& mask, const Column& test) {
    return {test.bits, for_lanes<Origin>(mask, origin::without_unwritten, test.origins)};
}

Column chosen_by(const Mask& mask, const Column& test, const Column& value) {
    if (test.origins.is_uniform() && test.origins[0] < origin::unwritten) return value;
    const auto is_unset = [&](std::size_t lane) { return test.origins[lane] >= origin::unwritten; };
    return {value.bits,
            PerLane<Origin>::generate(
                mask,
                [&](std::size_t lane) { return is_unset(lane) ? test.origins[lane] : value.origins[lane]; }),
            PerLane<Bits>::generate(
                mask, [&](std::size_t lane) { return is_unset(lane) ? all_bits : value.unset_bits[lane]; })};
}

Column choose(const Mask& mask, const Column& test, const Column& yes, const Column& no) {
    const auto pick = [&]<typename T>(const PerLane<T>& a, const PerLane<T>& b) -> PerLane<T> {
        if (test.bits.is_uniform()) return test.bits[0] != 0 ? a : b;
        if (a.is_uniform() && b.is_always(a[0])) return a;
        return for_lanes<T>(
            mask, [](Bits holds, T x, T y) { return holds != 0 ? x : y; }, test.bits, a, b);
    };
    Column result{pick(yes.bits, no.bits), pick(yes.origins, no.origins),
                  pick(yes.unset_bits, no.unset_bits)};
    if (test.origins.is_always(origin::known)) return result;
    result.origins = greater_origins(mask, result.origins, as_if_set(mask, test).origins);
    const auto if_it_matters = [&](std::size_t lane) {
        const bool are_equal =
            yes.bits[lane] == no.bits[lane] && (yes.unset_in(lane) | no.unset_in(lane)) == 0;
        return are_equal ? origin::known : test.origins[lane];
    };
    return chosen_by(mask, {{}, PerLane<Origin>::generate(mask, if_it_matters).simplified(mask)}, result);
}

}  // namespace cleave::model
