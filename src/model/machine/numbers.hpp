#pragma once

#include <bit>
#include <functional>
#include <string_view>

#include "language/typed/types.hpp"
#include "model/machine/column.hpp"

// These are OpenCL C's operators and conversions, on columns.
namespace cleave::model {

using typed::Scalar;

template <typename T>
T from_bits(Bits bits) {
    if constexpr (std::is_same_v<T, float>)
        return std::bit_cast<float>(static_cast<std::uint32_t>(bits));
    else
        return std::bit_cast<T>(bits);
}

template <typename T>
Bits to_bits(T number) {
    if constexpr (std::is_same_v<T, float>)
        return std::bit_cast<std::uint32_t>(number);
    else
        return std::bit_cast<Bits>(number);
}

/// One lane's value, with the bits of it that were never written.
struct Operand {
    Bits bits, unset;
};

/// These return the unset bits of an operator's result.
Bits unset_after_and(Operand a, Operand b);
Bits unset_after_or(Operand a, Operand b);
Bits unset_after_xor(Operand a, Operand b);
Bits unset_after_sum(Operand a, Operand b);

/// Returns the origin of a value that has those `unset` bits, of the `whole` that its type has. `greatest` is
/// the greatest origin of its parts, and `rest` that of the parts that are set. A value has only one origin,
/// so an unfinished part outweighs an unset one: once a mask had removed the latter, the model would trust
/// it.
inline Origin origin_of_mixture(Origin greatest, Origin rest, Bits unset, Bits whole) {
    return unset == 0 || (rest == origin::unfinished && unset != whole) ? rest : greatest;
}

/// Keeps the bits that a type has, and extends its sign.
struct Wrap {
    explicit Wrap(Scalar scalar);
    Bits operator()(Bits bits) const { return ((bits & kept) ^ sign) - sign; }

    Bits kept, sign;
};

/// Like `compute`, for a function that can move unset bits or leave them out, as a mask does. `unset_bits`
/// takes an `Operand` for each column, and returns the unset bits of the result, whose type `wrap` has.
template <typename Function, typename UnsetBits, typename... Columns>
Column compute_bits(const Mask& mask, Wrap wrap, Function function, UnsetBits unset_bits,
                    const Columns&... columns) {
    Column result = compute(mask, function, columns...);
    if (result.origins.is_uniform() && result.origins[0] < origin::unwritten) return result;
    result.unset_bits = PerLane<Bits>::generate(mask, [&](std::size_t lane) {
        return wrap(unset_bits(Operand{columns.bits[lane], columns.unset_in(lane)}...));
    });
    result.origins = PerLane<Origin>::generate(mask, [&](std::size_t lane) {
        return origin_of_mixture(result.origins[lane],
                                 std::max({origin::without_unwritten(columns.origins[lane])...}),
                                 result.unset_bits[lane], wrap(all_bits));
    });
    return result;
}

/// Reads and makes a scalar of any type as a double. Making an integer truncates and saturates.
class AsReal {
public:
    explicit AsReal(Scalar scalar);

    double read(Bits bits) const {
        return scalar_ == Scalar::Float    ? from_bits<float>(bits)
               : scalar_ == Scalar::Double ? from_bits<double>(bits)
               : scalar_ == Scalar::Ulong  ? static_cast<double>(bits)
                                           : static_cast<double>(from_bits<std::int64_t>(bits));
    }
    Bits make(double number) const {
        return scalar_ == Scalar::Float    ? to_bits(static_cast<float>(number))
               : scalar_ == Scalar::Double ? to_bits(number)
                                           : integer_near(number);
    }

private:
    Bits integer_near(double number) const;

    Scalar scalar_;
    Range limits_;
    Bits greatest_;
};

using UnaryOperator = std::function<Column(const Mask&, const Column&)>;
using BinaryOperator = std::function<Column(const Mask&, const Column&, const Column&)>;

/// Returns an operator such as "-" or "<<" on that type. A comparison gives `truth` or 0. Dividing an integer
/// by zero gives zero.
BinaryOperator binary_operator(std::string_view name, Scalar scalar, Bits truth = 1);
UnaryOperator unary_operator(std::string_view name, Scalar scalar);

/// Returns what a cast in C does.
UnaryOperator conversion(Scalar from, Scalar to);

/// Returns the same bytes as `count` scalars of another type.
Value reinterpreted(const Mask& mask, const Value& value, Scalar from, Scalar to, std::size_t count);

double half_to_real(Bits half);
/// `round` takes a number to a whole one, and so chooses the direction of rounding.
Bits real_to_half(double number, double (*round)(double));

}  // namespace cleave::model
