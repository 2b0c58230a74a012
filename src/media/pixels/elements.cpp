#include "media/pixels/elements.hpp"

#include "media/decoding.hpp"

namespace cleave {
namespace {

template <typename Number>
float load_number(const char* bytes, std::endian order, Narrowing& narrow) {
    return narrow(load<Number>(bytes, order));
}

float load_bool(const char* bytes, std::endian /*order*/, Narrowing& /*narrow*/) {
    return *bytes != 0 ? 1.0f : 0.0f;
}

float load_half(const char* bytes, std::endian order, Narrowing& narrow) {
    const int bits = load<std::uint16_t>(bytes, order);
    const int exponent = (bits >> 10) & 31;
    const auto fraction = static_cast<float>(bits & 1023);
    float magnitude = exponent == 0 ? std::ldexp(fraction, -24) : std::ldexp(1024 + fraction, exponent - 25);
    if (exponent == 31) magnitude = fraction == 0 ? INFINITY : NAN;
    return narrow((bits >> 15) != 0 ? -magnitude : magnitude);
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
