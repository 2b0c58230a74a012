#include "media/pixels/element_type.hpp"

#include <half.h>

#include "media/decoding.hpp"

namespace cleave {
namespace {

template <typename Number>
float load_number(const char* bytes, std::endian order, ToFloatConverter& to_float) {
    return to_float(load<Number>(bytes, order));
}

float load_bool(const char* bytes, std::endian /*order*/, ToFloatConverter& /*to_float*/) {
    return *bytes != 0 ? 1.0f : 0.0f;
}

float load_half(const char* bytes, std::endian order, ToFloatConverter& to_float) {
    const Imath::half value(Imath::half::FromBits, load<std::uint16_t>(bytes, order));
    return to_float(static_cast<float>(value));
}

template <typename Number>
constexpr ElementType number_type(char kind) {
    return {kind, sizeof(Number), load_number<Number>};
}

constexpr std::array element_types{
    ElementType{'b', 1, load_bool},  ElementType{'f', 2, load_half},  number_type<float>('f'),
    number_type<double>('f'),        number_type<long double>('f'),   number_type<std::int8_t>('i'),
    number_type<std::int16_t>('i'),  number_type<std::int32_t>('i'),  number_type<std::int64_t>('i'),
    number_type<std::uint8_t>('u'),  number_type<std::uint16_t>('u'), number_type<std::uint32_t>('u'),
    number_type<std::uint64_t>('u'),
};

}  // namespace

std::optional<ElementType> find_element_type(char kind, std::size_t bytes) {
    for (const ElementType& type : element_types)
        if (type.kind == kind && type.bytes == bytes) return type;
    return std::nullopt;
}

}  // namespace cleave
