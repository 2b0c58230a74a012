#include "language/typed/types.hpp"

#include <array>
#include <bit>
#include <cmath>

namespace cleave::typed {
namespace {

struct ScalarFacts {
    std::string_view name;
    std::size_t bytes;
};

constexpr std::array<ScalarFacts, 12> scalar_facts{{{"bool", 1},
                                                    {"char", 1},
                                                    {"uchar", 1},
                                                    {"short", 2},
                                                    {"ushort", 2},
                                                    {"int", 4},
                                                    {"uint", 4},
                                                    {"long", 8},
                                                    {"ulong", 8},
                                                    {"half", 2},
                                                    {"float", 4},
                                                    {"double", 8}}};

}  // namespace

std::string name_of(Scalar scalar, std::size_t count) {
    const std::string name(scalar_facts.at(static_cast<std::size_t>(scalar)).name);
    return count == 1 ? name : name + std::to_string(count);
}

std::string_view name_of(AddressSpace space) {
    constexpr std::array<std::string_view, 4> names{"private", "global", "constant", "local"};
    return names.at(static_cast<std::size_t>(space));
}

std::size_t bytes_of(Scalar scalar) {
    return scalar_facts.at(static_cast<std::size_t>(scalar)).bytes;
}

bool is_floating(Scalar scalar) {
    return scalar >= Scalar::Half;
}

bool is_unsigned(Scalar scalar) {
    return scalar == Scalar::Bool || scalar == unsigned_of(scalar);
}

Scalar signed_of(Scalar scalar) {
    constexpr std::array by_size{Scalar::Char, Scalar::Short, Scalar::Int, Scalar::Long};
    return by_size.at(std::countr_zero(bytes_of(scalar)));
}

Scalar unsigned_of(Scalar scalar) {
    constexpr std::array by_size{Scalar::Uchar, Scalar::Ushort, Scalar::Uint, Scalar::Ulong};
    return by_size.at(std::countr_zero(bytes_of(scalar)));
}

Range limits_of(Scalar scalar) {
    if (is_floating(scalar)) return {-HUGE_VAL, HUGE_VAL};
    if (scalar == Scalar::Bool) return {0, 1};
    const double values = std::ldexp(1.0, 8 * static_cast<int>(bytes_of(scalar)));
    return is_unsigned(scalar) ? Range{0, values - 1} : Range{-values / 2, values / 2 - 1};
}

}  // namespace cleave::typed
