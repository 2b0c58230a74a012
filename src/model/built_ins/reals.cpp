// These are OpenCL's functions of real numbers. Each is computed in double precision, and then rounded.

#include <algorithm>
#include <cfloat>
#include <cmath>
#include <map>
#include <numbers>

#include "model/built_ins/built_ins.hpp"
#include "model/machine/accesses.hpp"

namespace cleave::model {
namespace {

using std::numbers::pi;

struct Reals {
    double a, b, c;
    bool is_float;
};
using R = const Reals&;
using RealFunctions = std::map<std::string_view, double (*)(R)>;

double smooth_step(R x) {
    const double t = std::fmin(std::fmax((x.c - x.a) / (x.b - x.a), 0), 1);
    return t * t * (3 - 2 * t);
}

double nth_root(R x) {
    return x.a < 0 && std::fmod(x.b, 2) != 0 ? -std::pow(-x.a, 1 / x.b) : std::pow(x.a, 1 / x.b);
}

double next_after(R x) {
    return x.is_float ? std::nextafter(static_cast<float>(x.a), static_cast<float>(x.b))
                      : std::nextafter(x.a, x.b);
}

double exponent_of(R x) {
    return x.a == 0 || !std::isfinite(x.a) ? 0 : std::logb(x.a) + 1;
}

RealFunctions cheap_functions() {
    return {{"fabs", [](R x) { return std::fabs(x.a); }},
            {"floor", [](R x) { return std::floor(x.a); }},
            {"ceil", [](R x) { return std::ceil(x.a); }},
            {"trunc", [](R x) { return std::trunc(x.a); }},
            {"round", [](R x) { return std::round(x.a); }},
            {"rint", [](R x) { return std::rint(x.a); }},
            {"sqrt", [](R x) { return std::sqrt(x.a); }},
            {"rsqrt", [](R x) { return 1 / std::sqrt(x.a); }},
            {"recip", [](R x) { return 1 / x.a; }},
            {"divide", [](R x) { return x.a / x.b; }},
            {"degrees", [](R x) { return x.a * 180 / pi; }},
            {"radians", [](R x) { return x.a * pi / 180; }},
            {"sign", [](R x) { return std::isnan(x.a) ? 0
                                      : x.a == 0      ? x.a
                                                      : std::copysign(1.0, x.a); }},
            {"copysign", [](R x) { return std::copysign(x.a, x.b); }},
            {"min", [](R x) { return std::fmin(x.a, x.b); }},
            {"fmin", [](R x) { return std::fmin(x.a, x.b); }},
            {"max", [](R x) { return std::fmax(x.a, x.b); }},
            {"fmax", [](R x) { return std::fmax(x.a, x.b); }},
            {"minmag",
             [](R x) {
                 return std::abs(x.a) < std::abs(x.b)   ? x.a
                        : std::abs(x.b) < std::abs(x.a) ? x.b
                                                        : std::fmin(x.a, x.b);
             }},
            {"maxmag",
             [](R x) {
                 return std::abs(x.a) > std::abs(x.b)   ? x.a
                        : std::abs(x.b) > std::abs(x.a) ? x.b
                                                        : std::fmax(x.a, x.b);
             }},
            {"fdim", [](R x) { return std::fdim(x.a, x.b); }},
            {"clamp", [](R x) { return std::fmin(std::fmax(x.a, x.b), x.c); }},
            {"mix", [](R x) { return x.a + (x.b - x.a) * x.c; }},
            {"step", [](R x) { return x.b < x.a ? 0.0 : 1.0; }},
            {"smoothstep", smooth_step},
            {"mad", [](R x) { return x.a * x.b + x.c; }},
            {"fma", [](R x) { return x.is_float ? x.a * x.b + x.c : std::fma(x.a, x.b, x.c); }},
            {"fract",
             [](R x) {
                 return std::isinf(x.a) ? 0
                                        : std::min(x.a - std::floor(x.a),
                                                   1 - (x.is_float ? FLT_EPSILON : DBL_EPSILON) / 2);
             }},
            {"modf", [](R x) { return std::copysign(std::isinf(x.a) ? 0 : x.a - std::trunc(x.a), x.a); }},
            {"nan", [](R) { return std::nan(""); }}};
}

RealFunctions costly_functions() {
    return {{"sin", [](R x) { return std::sin(x.a); }},
            {"sincos", [](R x) { return std::sin(x.a); }},
            {"cos", [](R x) { return std::cos(x.a); }},
            {"tan", [](R x) { return std::tan(x.a); }},
            {"asin", [](R x) { return std::asin(x.a); }},
            {"acos", [](R x) { return std::acos(x.a); }},
            {"atan", [](R x) { return std::atan(x.a); }},
            {"atan2", [](R x) { return std::atan2(x.a, x.b); }},
            {"sinpi", [](R x) { return std::sin(pi * std::remainder(x.a, 2)); }},
            {"cospi", [](R x) { return std::cos(pi * std::remainder(x.a, 2)); }},
            {"tanpi", [](R x) { return std::tan(pi * std::remainder(x.a, 2)); }},
            {"asinpi", [](R x) { return std::asin(x.a) / pi; }},
            {"acospi", [](R x) { return std::acos(x.a) / pi; }},
            {"atanpi", [](R x) { return std::atan(x.a) / pi; }},
            {"atan2pi", [](R x) { return std::atan2(x.a, x.b) / pi; }},
            {"sinh", [](R x) { return std::sinh(x.a); }},
            {"cosh", [](R x) { return std::cosh(x.a); }},
            {"tanh", [](R x) { return std::tanh(x.a); }},
            {"asinh", [](R x) { return std::asinh(x.a); }},
            {"acosh", [](R x) { return std::acosh(x.a); }},
            {"atanh", [](R x) { return std::atanh(x.a); }},
            {"exp", [](R x) { return std::exp(x.a); }},
            {"exp2", [](R x) { return std::exp2(x.a); }},
            {"exp10", [](R x) { return std::pow(10, x.a); }},
            {"expm1", [](R x) { return std::expm1(x.a); }},
            {"log", [](R x) { return std::log(x.a); }},
            {"log2", [](R x) { return std::log2(x.a); }},
            {"log10", [](R x) { return std::log10(x.a); }},
            {"log1p", [](R x) { return std::log1p(x.a); }},
            {"logb", [](R x) { return std::logb(x.a); }},
            {"ilogb", [](R x) { return std::logb(x.a); }},
            {"pow", [](R x) { return std::pow(x.a, x.b); }},
            {"pown", [](R x) { return std::pow(x.a, x.b); }},
            {"powr", [](R x) { return x.a < 0 ? std::nan("") : std::pow(x.a, x.b); }},
            {"rootn", nth_root},
            {"cbrt", [](R x) { return std::cbrt(x.a); }},
            {"hypot", [](R x) { return std::hypot(x.a, x.b); }},
            {"erf", [](R x) { return std::erf(x.a); }},
            {"erfc", [](R x) { return std::erfc(x.a); }},
            {"tgamma", [](R x) { return std::tgamma(x.a); }},
            {"lgamma", [](R x) { return std::lgamma(x.a); }},
            {"fmod", [](R x) { return std::fmod(x.a, x.b); }},
            {"remainder", [](R x) { return std::remainder(x.a, x.b); }},
            {"ldexp", [](R x) { return std::ldexp(x.a, static_cast<int>(x.b)); }},
            {"frexp", [](R x) { return std::ldexp(x.a, -static_cast<int>(exponent_of(x))); }},
            {"nextafter", next_after}};
}

/// These return 1 or 0.
RealFunctions tests() {
    return {{"isnan", [](R x) -> double { return std::isnan(x.a); }},
            {"isinf", [](R x) -> double { return std::isinf(x.a); }},
            {"isfinite", [](R x) -> double { return std::isfinite(x.a); }},
            {"isnormal",
             [](R x) -> double { return std::isnormal(x.a) && (!x.is_float || std::abs(x.a) >= FLT_MIN); }},
            {"signbit", [](R x) -> double { return std::signbit(x.a); }},
            {"isequal", [](R x) -> double { return x.a == x.b; }},
            {"isnotequal", [](R x) -> double { return x.a != x.b; }},
            {"isgreater", [](R x) -> double { return x.a > x.b; }},
            {"isgreaterequal", [](R x) -> double { return x.a >= x.b; }},
            {"isless", [](R x) -> double { return x.a < x.b; }},
            {"islessequal", [](R x) -> double { return x.a <= x.b; }},
            {"islessgreater", [](R x) -> double { return std::islessgreater(x.a, x.b); }},
            {"isordered", [](R x) -> double { return !std::isunordered(x.a, x.b); }},
            {"isunordered", [](R x) -> double { return std::isunordered(x.a, x.b); }}};
}

/// These are the second results, which a function stores through its last argument.
RealFunctions stored_results() {
    return {{"fract", [](R x) { return std::floor(x.a); }},
            {"modf", [](R x) { return std::trunc(x.a); }},
            {"sincos", [](R x) { return std::cos(x.a); }},
            {"frexp", exponent_of}};
}

BuiltIn on_reals(const BuiltInCall& call, double (*function)(R), Scalar result, Work work, double sign = 1) {
    const auto reader = [&](std::size_t n) {
        return AsReal(scalar_of(call.argument(std::min(n, call.arity() - 1))));
    };
    return for_components(
        call, work,
        [=, first = reader(0), second = reader(1), third = reader(2), made = AsReal(result),
         is_float = call.argument(0).scalar == Scalar::Float](Bits a, Bits b, Bits c) {
            return made.make(sign * function({first.read(a), second.read(b), third.read(c), is_float}));
        });
}

BuiltIn with_stored_result(const BuiltInCall& call, BuiltIn returned, double (*function)(R)) {
    return
        [site = call.site, returned = std::move(returned),
         stored = on_reals(call, function, call.pointee(1).scalar, 10),
         parts = parts_of(call.module, call.argument(1).element)](Machine& machine, const Arguments& given) {
            store(machine, site, given[1][0], parts, stored(machine, given));
            return returned(machine, given);
        };
}

}  // namespace

BuiltIn real_function(const BuiltInCall& call) {
    std::string_view name = call.name();
    if (name.starts_with("native_") || name.starts_with("half_")) name.remove_prefix(name.find('_') + 1);
    const auto find_in = [&](const RealFunctions& functions) {
        const auto found = functions.find(name);
        return found != functions.end() ? found->second : nullptr;
    };
    if (const auto test = find_in(tests()))
        return on_reals(call, test, call.result().scalar, 6, call.result().is_vector() ? -1 : 1);
    const auto cheap = find_in(cheap_functions()),
               function = cheap != nullptr ? cheap : find_in(costly_functions());
    if (function == nullptr) return {};
    BuiltIn returned = on_reals(call, function, scalar_of(call.result()), cheap != nullptr ? 6 : 16);
    const auto stored = find_in(stored_results());
    return stored != nullptr ? with_stored_result(call, std::move(returned), stored) : returned;
}

}  // namespace cleave::model
