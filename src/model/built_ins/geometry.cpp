// These are OpenCL's geometric functions. Their sums are kept in double precision.

#include <cmath>

#include "model/built_ins/built_ins.hpp"

namespace cleave::model {
namespace {

/// Computes with vectors of one type of real number.
class Geometry {
public:
    Geometry(const Mask& mask, AsReal real) : mask_(mask), real_(real) {}

    Value dot(const Value& a, const Value& b) const {
        return {compute(
            mask_, [this](Bits sum) { return real_.make(from_bits<double>(sum)); }, wide_dot(a, b))};
    }

    Value length(const Value& a) const {
        return {compute(
            mask_, [this](Bits sum) { return real_.make(std::sqrt(from_bits<double>(sum))); },
            wide_dot(a, a))};
    }

    Value distance(Value a, const Value& b) const {
        for (std::size_t i = 0; i < a.size(); ++i)
            a[i] = compute(
                mask_, [this](Bits x, Bits y) { return real_.make(real_.read(x) - real_.read(y)); }, a[i],
                b[i]);
        return length(a);
    }

    Value normalize(Value a) const {
        const Column square = wide_dot(a, a);
        const auto shortened = [this](Bits x, Bits sum) {
            return sum == 0 ? x : real_.make(real_.read(x) / std::sqrt(from_bits<double>(sum)));
        };
        for (Column& each : a) each = compute(mask_, shortened, each, square);
        return a;
    }

    Value cross(const Value& a, const Value& b) const {
        const auto determinant = [this](Bits p, Bits q, Bits r, Bits s) {
            return real_.make(real_.read(p) * real_.read(q) - real_.read(r) * real_.read(s));
        };
        Value result(a.size());
        for (std::size_t i = 0; i < 3; ++i)
            result[i] =
                compute(mask_, determinant, a[(i + 1) % 3], b[(i + 2) % 3], a[(i + 2) % 3], b[(i + 1) % 3]);
        return result;
    }

private:
    Column wide_dot(const Value& a, const Value& b) const {
        const auto add_product = [this](Bits sum, Bits x, Bits y) {
            return to_bits(from_bits<double>(sum) + real_.read(x) * real_.read(y));
        };
        Column sum;
        for (std::size_t i = 0; i < a.size(); ++i) sum = compute(mask_, add_product, sum, a[i], b[i]);
        return sum;
    }

    const Mask& mask_;
    AsReal real_;
};

}  // namespace

BuiltIn geometric_function(const BuiltInCall& call) {
    std::string_view name = call.name();
    if (name.starts_with("fast_")) name.remove_prefix(name.find('_') + 1);
    using Apply = Value (*)(const Geometry&, const Arguments&);
    const auto with = [&](Apply apply) -> BuiltIn {
        return [apply, site = call.site, real = AsReal(scalar_of(call.argument(0)))](Machine& machine,
                                                                                     const Arguments& given) {
            return machine.operated(site, apply({machine.mask, real}, given), 3 * given[0].size());
        };
    };
    if (name == "dot") return with([](const Geometry& g, const Arguments& v) { return g.dot(v[0], v[1]); });
    if (name == "length") return with([](const Geometry& g, const Arguments& v) { return g.length(v[0]); });
    if (name == "distance")
        return with([](const Geometry& g, const Arguments& v) { return g.distance(v[0], v[1]); });
    if (name == "normalize")
        return with([](const Geometry& g, const Arguments& v) { return g.normalize(v[0]); });
    if (name == "cross")
        return with([](const Geometry& g, const Arguments& v) { return g.cross(v[0], v[1]); });
    return {};
}

}  // namespace cleave::model
