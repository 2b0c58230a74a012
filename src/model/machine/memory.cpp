#include "model/machine/memory.hpp"

namespace cleave::model {

std::vector<Part> parts_in_a_row(Scalar scalar, std::size_t count) {
    std::vector<Part> parts(count);
    for (std::size_t i = 0; i < count; ++i) parts[i] = {i * bytes_of(scalar), scalar};
    return parts;
}

Bits Memory::unset_at(std::size_t position, std::size_t size) const {
    Bits unset = 0;
    for (std::size_t i = 0; i < size && !origins.empty(); ++i)
        if (const Origin each = origins[position + i]; each >= origin::unwritten)
            unset |= Bits{each == origin::unwritten ? 0xffU : unset_bits[position + i]} << 8 * i;
    return unset;
}

Origin Memory::origin_with_unset_bits(std::size_t position, std::size_t size, Origin greatest) const {
    Origin rest = origin::known;
    for (std::size_t i = 0; i < size; ++i)
        rest = std::max(rest, origin::without_unwritten(origins[position + i]));
    return origin_of_mixture(greatest, rest, unset_at(position, size), all_bits >> (64 - 8 * size));
}

void Memory::set_origin(std::size_t position, std::size_t size, Origin given, Bits unset) {
    if (origins.empty()) {
        is_unfinished |= given == origin::unfinished;
        return;
    }
    std::fill_n(&origins[position], size, given);
    for (std::size_t i = 0; i < size && given >= origin::unwritten; ++i) {
        unset_bits[position + i] = static_cast<std::uint8_t>(unset >> 8 * i);
        if (unset_bits[position + i] == 0) origins[position + i] = origin::known;
    }
}

}  // namespace cleave::model
