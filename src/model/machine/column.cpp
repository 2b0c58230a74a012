#include "model/machine/column.hpp"

namespace cleave::model {

PerLane<Origin> greater_origins(const Mask& mask, const PerLane<Origin>& a, const PerLane<Origin>& b) {
    if (a.is_always(origin::known)) return b;
    if (b.is_always(origin::known)) return a;
    return for_lanes<Origin>(
        mask, [](Origin x, Origin y) { return std::max(x, y); }, a, b);
}

Column choose(const Mask& mask, const Column& test, const Column& yes, const Column& no) {
    const auto pick = [](Bits holds, const auto& a, const auto& b) { return holds != 0 ? a : b; };
    const PerLane<Origin> origins = yes.origins.is_uniform() && no.origins.is_always(yes.origins[0])
                                        ? yes.origins
                                        : for_lanes<Origin>(mask, pick, test.bits, yes.origins, no.origins);
    const auto unset = [&](std::size_t lane) {
        return test.unset_in(lane) != 0 ? all_bits
                                        : pick(test.bits[lane], yes.unset_bits, no.unset_bits)[lane];
    };
    const bool is_plain = yes.unset_bits.is_always(all_bits) && no.unset_bits.is_always(all_bits);
    return {test.bits.is_uniform() ? pick(test.bits[0], yes.bits, no.bits)
                                   : for_lanes<Bits>(mask, pick, test.bits, yes.bits, no.bits),
            greater_origins(mask, origins, test.origins),
            is_plain ? all_bits : PerLane<Bits>::generate(mask, unset)};
}

}  // namespace cleave::model
