#include "model/machine/numbers.hpp"

#include <cmath>

namespace cleave::model {
namespace {

template <typename Function>
BinaryOperator on_columns(Function function) {
    return [function](const Mask& mask, const Column& a, const Column& b) {
        return compute(mask, function, a, b);
    };
}

template <typename Function>
UnaryOperator on_column(Function function) {
    return [function](const Mask& mask, const Column& a) { return compute(mask, function, a); };
}

template <typename Function, typename UnsetBits>
BinaryOperator on_bits(Wrap wrap, Function function, UnsetBits unset_bits) {
    return [=](const Mask& mask, const Column& a, const Column& b) {
        return compute_bits(
            mask, wrap, [=](Bits x, Bits y) { return wrap(function(x, y)); }, unset_bits, a, b);
    };
}

/// Makes an operator whose result has the unset bits of its operand, which is of the type `from`.
template <typename Function>
UnaryOperator keeping_unset_bits(Wrap from, Wrap to, Function function) {
    return [=](const Mask& mask, const Column& column) {
        return compute_bits(
            mask, to, function, [=](Operand a) { return from(a.unset); }, column);
    };
}

Bits unset_after_product(Operand a, Operand b) {
    const auto is_zero = [](Operand each) { return (each.bits | each.unset) == 0; };
    return is_zero(a) || is_zero(b) ? 0 : unset_after_sum(a, b);
}

/// Returns an empty function if the operator is no comparison.
template <typename T>
BinaryOperator comparison(std::string_view name, Bits truth) {
    const auto with = [truth](auto holds) {
        return on_columns(
            [=](Bits a, Bits b) { return holds(from_bits<T>(a), from_bits<T>(b)) ? truth : 0; });
    };
    if (name == "<") return with(std::less());
    if (name == ">") return with(std::greater());
    if (name == "<=") return with(std::less_equal());
    if (name == ">=") return with(std::greater_equal());
    if (name == "==") return with(std::equal_to());
    if (name == "!=") return with(std::not_equal_to());
    return {};
}

template <typename T>
BinaryOperator real_operator(std::string_view name, Bits truth) {
    const auto with = [](auto apply) {
        return on_columns(
            [=](Bits a, Bits b) { return to_bits<T>(apply(from_bits<T>(a), from_bits<T>(b))); });
    };
    if (name == "+") return with(std::plus());
    if (name == "-") return with(std::minus());
    if (name == "*") return with(std::multiplies());
    if (name == "/") return with(std::divides());
    return comparison<T>(name, truth);
}

template <typename T>
BinaryOperator integer_operator(std::string_view name, Scalar scalar, Bits truth) {
    const Wrap wrap(scalar);
    // Without a sign, dividing by a power of two is only a shift or a mask.
    const auto divide = [&, has_sign = !is_unsigned(scalar)](auto apply) {
        return on_bits(wrap, apply, [=](Operand a, Operand b) {
            if ((a.unset | b.unset) == 0) return Bits{0};
            return has_sign || b.unset != 0 || !std::has_single_bit(b.bits) ? all_bits
                                                                            : apply(wrap(a.unset), b.bits);
        });
    };
    // The least integer has no opposite, so dividing it by -1 would trap.
    constexpr auto negates = [](Bits b) { return std::is_signed_v<T> && b == ~Bits{0}; };
    const Bits shifts = 8 * bytes_of(scalar) - 1;
    const auto shift = [&](auto apply) {
        return on_bits(wrap, apply, [=](Operand a, Operand b) {
            return b.unset != 0 ? all_bits : apply(wrap(a.unset), b.bits);
        });
    };
    if (name == "+") return on_bits(wrap, std::plus(), unset_after_sum);
    if (name == "-") return on_bits(wrap, std::minus(), unset_after_sum);
    if (name == "*") return on_bits(wrap, std::multiplies(), unset_after_product);
    if (name == "&") return on_bits(wrap, std::bit_and(), unset_after_and);
    if (name == "|") return on_bits(wrap, std::bit_or(), unset_after_or);
    if (name == "^") return on_bits(wrap, std::bit_xor(), unset_after_xor);
    if (name == "<<") return shift([=](Bits a, Bits b) { return a << (b & shifts); });
    if (name == ">>") return shift([=](Bits a, Bits b) { return to_bits(from_bits<T>(a) >> (b & shifts)); });
    if (name == "/")
        return divide([=](Bits a, Bits b) {
            return b == 0 ? 0 : negates(b) ? -a : to_bits(from_bits<T>(a) / from_bits<T>(b));
        });
    if (name == "%")
        return divide([=](Bits a, Bits b) {
            return b == 0 || negates(b) ? 0 : to_bits(from_bits<T>(a) % from_bits<T>(b));
        });
    return comparison<T>(name, truth);
}

}  // namespace

Bits unset_after_and(Operand a, Operand b) {
    return (a.unset | b.unset) & (a.unset | a.bits) & (b.unset | b.bits);
}

Bits unset_after_or(Operand a, Operand b) {
    return unset_after_and({~a.bits, a.unset}, {~b.bits, b.unset});
}

Bits unset_after_xor(Operand a, Operand b) {
    return a.unset | b.unset;
}

// A carry can take an unset bit to any higher one.
Bits unset_after_sum(Operand a, Operand b) {
    const Bits either = a.unset | b.unset;
    return either | -either;
}

Wrap::Wrap(Scalar scalar)
    : kept(~Bits{0} >> (64 - 8 * bytes_of(scalar))),
      sign(is_floating(scalar) || is_unsigned(scalar) ? 0 : kept / 2 + 1) {}

AsReal::AsReal(Scalar scalar)
    : scalar_(scalar), limits_(limits_of(scalar)), greatest_(Wrap(scalar).kept ^ Wrap(scalar).sign) {}

Bits AsReal::integer_near(double number) const {
    if (std::isnan(number)) return 0;
    if (number >= limits_.high) return greatest_;
    return number >= 0 ? static_cast<Bits>(number)
                       : to_bits(static_cast<std::int64_t>(std::max(number, limits_.low)));
}

BinaryOperator binary_operator(std::string_view name, Scalar scalar, Bits truth) {
    return scalar == Scalar::Float    ? real_operator<float>(name, truth)
           : scalar == Scalar::Double ? real_operator<double>(name, truth)
           : scalar == Scalar::Ulong  ? integer_operator<std::uint64_t>(name, scalar, truth)
                                      : integer_operator<std::int64_t>(name, scalar, truth);
}

UnaryOperator unary_operator(std::string_view name, Scalar scalar) {
    const Wrap wrap(scalar);
    if (name == "-" && !is_floating(scalar))
        return [subtract = binary_operator("-", scalar)](const Mask& mask, const Column& a) {
            return subtract(mask, {}, a);
        };
    if (name == "~") return keeping_unset_bits(wrap, wrap, [=](Bits a) { return wrap(~a); });
    const Bits flipped = name == "!" ? 1 : wrap.kept / 2 + 1;
    return on_column([=](Bits a) { return a ^ flipped; });
}

UnaryOperator conversion(Scalar from, Scalar to) {
    const AsReal source(from), target(to);
    if (from == to || (from == Scalar::Bool && !is_floating(to)))
        return [](const Mask&, const Column& a) { return a; };
    if (to == Scalar::Bool) return on_column([=](Bits a) { return Bits{source.read(a) != 0}; });
    if (!is_floating(from) && !is_floating(to)) return keeping_unset_bits(Wrap(from), Wrap(to), Wrap(to));
    return on_column([=](Bits a) { return target.make(source.read(a)); });
}

Value reinterpreted(const Mask& mask, const Value& value, Scalar from, Scalar to, std::size_t count) {
    const std::size_t from_width = 8 * bytes_of(from), to_width = 8 * bytes_of(to);
    const Bits kept = Wrap(from).kept;
    const Wrap wrap(to);
    Value result(count);
    for (std::size_t i = 0; i < count; ++i) {
        for (std::size_t bit = i * to_width; bit < (i + 1) * to_width; bit += from_width) {
            if (bit / from_width >= value.size())
                break;  // a vector of three has padding in place of a fourth
            const std::size_t down = bit % from_width, up = bit % to_width;
            const auto join = [=](Bits sum, Bits part) { return wrap(sum | (part & kept) >> down << up); };
            result[i] = compute_bits(
                mask, wrap, join, [=](Operand sum, Operand part) { return join(sum.unset, part.unset); },
                result[i], value[bit / from_width]);
        }
    }
    return result;
}

double half_to_real(Bits half) {
    const int exponent = static_cast<int>(half >> 10 & 31);
    const auto fraction = static_cast<double>(half & 1023);
    const double size = exponent == 31  ? (fraction == 0 ? HUGE_VAL : std::nan(""))
                        : exponent == 0 ? std::ldexp(fraction, -24)
                                        : std::ldexp(fraction + 1024, exponent - 25);
    return (half & 0x8000) != 0 ? -size : size;
}

Bits real_to_half(double number, double (*round)(double)) {
    constexpr Bits infinity = 0x7c00;
    const Bits sign = std::signbit(number) ? 0x8000 : 0;
    if (!std::isfinite(number)) return sign | infinity | (std::isnan(number) ? 0x200 : 0);
    const int exponent = std::max(-14, std::ilogb(number));
    // A fraction that rounds up to 2048 carries into the exponent, which is right.
    const auto fraction = static_cast<Bits>(std::abs(round(std::ldexp(number, 10 - exponent))));
    const bool may_overflow = round(std::copysign(0.75, number)) != 0;
    return sign |
           std::min((static_cast<Bits>(exponent + 14) << 10) + fraction, infinity - (may_overflow ? 0 : 1));
}

}  // namespace cleave::model
