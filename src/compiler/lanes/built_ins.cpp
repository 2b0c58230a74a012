#include "compiler/lanes/built_ins.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <array>

#include "compiler/lanes/expressions.hpp"
#include "compiler/lanes/operators.hpp"
#include "compiler/lanes/places.hpp"
#include "core/mapped.hpp"

namespace cleave::lanes {
namespace {

/// A header of kernels/engine/lanes, which has `lanes_NAME` for each of these functions of floats.
struct MathsHeader {
    std::string_view file, functions;
    std::size_t weight;
};

constexpr std::array<MathsHeader, 4> maths_headers{{
    {"common.h",
     "fabs floor ceil trunc rint round sqrt rsqrt recip divide fma mad fmin fmax min max clamp mix step "
     "smoothstep sign "
     "copysign fdim degrees radians isnan isinf isfinite fmod fract",
     2},
    {"exponential.h",
     "exp exp2 exp10 expm1 log log2 log10 log1p pow powr pown cbrt sinh cosh tanh asinh acosh atanh", 25},
    {"trigonometry.h", "sin cos tan sincos sinpi cospi asin acos atan atan2 asinpi acospi atanpi atan2pi",
     25},
    {"geometry.h", "hypot", 10},
}};

/// OpenCL has these for vectors of sixteen too, so the driver's own can be called where there is no better
/// one.
constexpr std::string_view other_elementwise =
    "erf erfc tgamma lgamma lgamma_r logb ilogb ldexp frexp modf remainder remquo rootn tanpi maxmag minmag "
    "nan nextafter "
    "abs abs_diff add_sat sub_sat hadd rhadd clz ctz popcount mad_hi mad_sat mul_hi mul24 mad24 rotate "
    "upsample bitselect";
constexpr std::string_view relational =
    "isnan isinf isfinite isnormal signbit isequal isnotequal isgreater isgreaterequal isless islessequal "
    "islessgreater "
    "isordered isunordered";
constexpr std::string_view geometric = "dot cross length distance normalize";

/// The approximate functions get the accurate ones, which are fast enough in lanes.
std::string accurate_name(std::string name) {
    for (const std::string_view prefix : {"native_", "half_", "fast_"})
        if (name.starts_with(prefix)) name.erase(0, prefix.size());
    return name;
}

const MathsHeader* header_with(std::string_view function) {
    const auto* found = std::ranges::find_if(
        maths_headers, [&](const MathsHeader& each) { return is_in_word_list(function, each.functions); });
    return found != maths_headers.end() ? found : nullptr;
}

/// Writes one call, whose arguments have been evaluated.
class BuiltInWriter {
public:
    BuiltInWriter(FunctionWriter& writer, const typed::Expression& call)
        : writer_(writer), call_(call), type_(writer.type(call.type)), name_(accurate_name(call.name)) {
        const bool is_known = maths_header() != nullptr || is_in_word_list(name_, other_elementwise) ||
                              is_in_word_list(name_, relational) || is_in_word_list(name_, geometric) ||
                              is_in_word_list(name_, "select any all shuffle shuffle2 __builtin_expect") ||
                              name_.starts_with("convert_") || is_vector_access();
        if (!is_known) writer.refuse(fmt::format("`{}`", call.name));
        arguments_ = evaluate_operands(writer, call);
        writer.position = call.position;
    }

    Value write() {
        if (name_ == "__builtin_expect") return arguments_[0];
        if (is_vector_access()) return name_.starts_with("vload") ? load_vector() : store_vector();
        const bool is_uniform = std::ranges::all_of(
            arguments_, [](const Value& each) { return each.variation() == Variation::Uniform; });
        if (writer_.type(arguments_.back().type).is_pointer()) return with_second_result(is_uniform);
        if (is_uniform) return uniform_call();
        Value result{call_.type};
        result.parts = is_in_word_list(name_, geometric)   ? geometry()
                       : is_in_word_list(name_, "any all") ? std::vector{any_or_all()}
                       : name_.starts_with("shuffle")      ? shuffled()
                                                           : each_component(type_.count);
        return result;
    }

private:
    const MathsHeader* maths_header() const { return header_with(name_); }

    bool is_vector_access() const {
        return (name_.starts_with("vload") || name_.starts_with("vstore")) &&
               name_.find("half") == std::string::npos;
    }

    /// Looks the call up among the recent results. A new one is computed in lanes, which is quicker than a
    /// driver's scalar `exp` or `sin`.
    Value remembered_call() {
        const MathsHeader& header = *maths_header();
        Strings given = strings_of(arguments_, [](const Value& each) { return each.code().text; });
        const bool has_two = given.size() > 1;
        given.resize(2, "0.0f");
        const auto names = split(header.functions, " ");
        const std::size_t number = 1 +
                                   (std::ranges::find(names, name_) - names.begin()) * maths_headers.size() +
                                   (&header - maths_headers.data());
        const std::string function =
            fmt::format("lanes_remembered_{}{}", name_, writer_.program.options().suffix);
        writer_.written.remembered.insert(fmt::format("DEFINE_REMEMBERED({}, {}, lanes_{}((float16)(a){}))",
                                                      function, number, name_,
                                                      has_two ? ", (float16)(b)" : ""));
        writer_.written.headers.insert({std::string(header.file), "recent_results.h"});
        writer_.written.remembers = true;
        writer_.written.weight += 2;
        return {call_.type,
                {{fmt::format("{}(recent, {})", function, fmt::join(given, ", ")), type_.scalar}}};
    }

    Value uniform_call() {
        const auto is_float = [&](const Value& each) {
            return writer_.type(each.type).is_scalar() && each.code().scalar == typed::Scalar::Float;
        };
        if (is_costly_built_in(call_) && std::ranges::all_of(arguments_, is_float)) return remembered_call();
        const Strings texts = strings_of(arguments_, [&](const Value& each) {
            // Comparisons and small integers have another type in C than in the typed form, which would
            // change the overload.
            const typed::Type& type = writer_.type(each.type);
            const bool needs_cast = type.is_scalar() && bytes_of(type.scalar) < 4;
            return needs_cast ? fmt::format("({}){}", name_of(type.scalar), each.code().at(Prefix))
                              : each.code().text;
        });
        return {call_.type, {{fmt::format("{}({})", call_.name, fmt::join(texts, ", ")), type_.scalar}}};
    }

    /// Returns the name of the function for sixteen numbers of that type.
    std::string function_for(typed::Scalar scalar) {
        const MathsHeader* header = maths_header();
        const bool is_own = (header != nullptr && scalar == typed::Scalar::Float) ||
                            (bytes_of(scalar) == 4 && !is_floating(scalar) &&
                             is_in_word_list(name_, "min max clamp abs mul24 mad24"));
        constexpr std::size_t driver_function_weight = 30;
        writer_.written.weight += !is_own ? driver_function_weight : header != nullptr ? header->weight : 1;
        if (is_own) writer_.written.headers.emplace(header != nullptr ? header->file : maths_headers[0].file);
        return is_own ? "lanes_" + name_ : name_;
    }

    /// Returns, for each component, that component of every argument.
    std::vector<std::vector<Code>> operands_by_component(std::size_t count) {
        std::vector<std::vector<Code>> operands(count);
        for (const Value& argument : arguments_) {
            const std::vector<Code> components = components_of(writer_, argument, count);
            for (std::size_t i = 0; i < count; ++i) operands[i].push_back(components[i]);
        }
        return operands;
    }

    std::vector<Code> each_component(std::size_t count) {
        return mapped(operands_by_component(count),
                      [&](const std::vector<Code>& operands) { return one_component(operands); });
    }

    Code one_component(const std::vector<Code>& operands) {
        const typed::Scalar scalar = operands[0].scalar;
        if (name_ == "select") {
            ++writer_.written.weight;
            const typed::Scalar bits = signed_of(operands[2].scalar);
            const bool is_mask =
                type_.is_vector() && is_comparison(call_.operands[2]) && bits == typed::Scalar::Int;
            return blend(is_mask ? operands[2]
                         : type_.is_vector()
                             ? binary("<", converted(operands[2], bits), integer_literal(0, bits))
                             : converted(operands[2], typed::Scalar::Bool),
                         operands[1], operands[0]);
        }
        if (name_.starts_with("convert_")) {
            const std::size_t options = name_.find('_', std::string_view("convert_").size());
            if (options == std::string::npos) return converted(operands[0], type_.scalar);
            return call_in_lanes("convert_" + lanes_type(type_.scalar) + name_.substr(options), operands,
                                 type_.scalar);
        }
        if (!is_in_word_list(name_, relational))
            return call_in_lanes(function_for(scalar), operands, type_.scalar);
        const Code flags =
            converted(call_in_lanes(function_for(scalar), operands, signed_of(scalar)), type_.scalar);
        return type_.is_vector() ? flags : unary("-", flags);
    }

    /// Writes a function such as `sincos`, which stores a second result through its last argument.
    Value with_second_result(bool are_numbers_uniform) {
        const Value pointer = arguments_.back();
        arguments_.pop_back();
        const typed::TypeId second_type = writer_.type(pointer.type).element;
        const Place second =
            temporary(writer_, second_type, are_numbers_uniform ? Variation::Uniform : Variation::Varying);
        Value result{call_.type};
        if (are_numbers_uniform) {
            arguments_.push_back({pointer.type, {{'&' + second.object.text}}});
            const Strings texts = strings_of(arguments_, [](const Value& each) { return each.code().text; });
            const Code call{fmt::format("{}({})", call_.name, fmt::join(texts, ", ")), type_.scalar};
            result = load(writer_, place_holding(writer_, {call_.type, {call}}), call_.type);
        } else {
            arguments_.push_back(load(writer_, second, second_type));
            result.parts = mapped(operands_by_component(type_.count), [&](std::vector<Code> operands) {
                operands.back().text.insert(0, "&");
                return writer_.copied(one_component(operands));
            });
        }
        assign(writer_, pointed_place(writer_, pointer, integer_literal(0)),
               load(writer_, second, second_type));
        return result;
    }

    Code any_or_all() {
        std::optional<Code> result;
        for (const Code& component : components_of(writer_, arguments_[0])) {
            const Code is_set = binary("<", widened(component), integer_literal(0, component.scalar));
            result = result ? binary(name_ == "any" ? "|" : "&", *result, is_set) : is_set;
        }
        return converted(*result, typed::Scalar::Int);
    }

    std::vector<Code> named_components(const Value& number) {
        std::vector<Code> components = components_of(writer_, number);
        for (Code& component : components) component = writer_.named(component);
        return components;
    }

    std::vector<Code> shuffled() {
        std::vector<Code> sources, results;
        for (std::size_t i = 0; i + 1 < arguments_.size(); ++i)
            std::ranges::copy(named_components(arguments_[i]), std::back_inserter(sources));
        for (const Code& choice : components_of(writer_, arguments_.back())) {
            const Code index = writer_.named(
                binary("&", converted(choice, typed::Scalar::Int), integer_literal(std::ssize(sources) - 1)));
            Code result = sources[0];
            for (std::int64_t i = 1; i < std::ssize(sources); ++i)
                result = blend(binary("==", index, integer_literal(i)), sources[i], result);
            results.push_back(result);
        }
        return results;
    }

    std::vector<Code> geometry() {
        std::vector<Code> a = named_components(arguments_[0]);
        const std::vector<Code> b = arguments_.size() > 1 ? named_components(arguments_[1]) : a;
        writer_.written.weight += 2 * a.size();
        const Code zero = real_literal(0, type_.scalar);
        const auto product = [&](std::size_t i, std::size_t j) { return binary("*", a[i], b[j]); };
        if (name_ == "cross") {
            std::vector<Code> result;
            for (const std::size_t i : {1, 2, 0})
                result.push_back(binary("-", product(i, (i + 1) % 3), product((i + 1) % 3, i)));
            result.resize(a.size(), zero);
            return result;
        }
        if (name_ == "dot") {
            Code sum = product(0, 0);
            for (std::size_t i = 1; i < a.size(); ++i) sum = binary("+", sum, product(i, i));
            return {sum};
        }
        if (type_.scalar != typed::Scalar::Float) writer_.refuse(fmt::format("`{}` of doubles", name_));
        writer_.written.headers.insert("geometry.h");
        for (std::size_t i = 0; i < a.size() && name_ == "distance"; ++i) a[i] = binary("-", a[i], b[i]);
        a.resize(4, zero);
        if (name_ != "normalize") return {call_in_lanes("lanes_length", a, type_.scalar)};
        const std::string unit = writer_.fresh_name("t");
        writer_.add(
            fmt::format("float4x16 {} = {};", unit, call_in_lanes("lanes_normalize", a, type_.scalar).text));
        for (std::size_t i = 0; i < a.size(); ++i)
            a[i] = {unit + '.' + component_name(i, 4), type_.scalar, Variation::Varying};
        a.resize(type_.count);
        return a;
    }

    /// Returns the places of the elements that `vloadN` or `vstoreN` accesses.
    std::vector<Place> elements(std::size_t count) {
        const Code offset = converted(arguments_[arguments_.size() - 2].code(), typed::Scalar::Int);
        const Value first =
            moved_pointer(writer_, arguments_.back(),
                          binary("*", offset, integer_literal(static_cast<std::int64_t>(count))));
        std::vector<Place> places;
        places.reserve(count);
        for (std::size_t i = 0; i < count; ++i)
            places.push_back(pointed_place(writer_, first, integer_literal(static_cast<std::int64_t>(i))));
        return places;
    }

    Value load_vector() {
        Value result{call_.type};
        for (const Place& element : elements(type_.count))
            result.parts.push_back(load(writer_, element, element.type).code());
        if (!result.code().is_uniform()) return result;
        const Strings texts = strings_of(result.parts, &Code::text);
        return {call_.type,
                {{fmt::format("({})({})", name_of(type_.scalar, type_.count), fmt::join(texts, ", ")),
                  type_.scalar, Variation::Uniform, Prefix}}};
    }

    Value store_vector() {
        std::vector<Code> components = components_of(writer_, arguments_[0]);
        for (Code& component : components) component = writer_.copied(component);
        const std::vector<Place> places = elements(components.size());
        for (std::size_t i = 0; i < places.size(); ++i)
            assign(writer_, places[i], {places[i].type, {components[i]}});
        return {call_.type};
    }

    FunctionWriter& writer_;
    const typed::Expression& call_;
    const typed::Type& type_;
    std::string name_;
    std::vector<Value> arguments_;
};

Code same_bits(const Code& number, typed::Scalar as) {
    return number.scalar == as ? number : call_in_lanes("as_" + lanes_type(as), {number}, as);
}

}  // namespace

bool is_costly_built_in(const typed::Expression& code) {
    if (code.kind != typed::Expression::Kind::BuiltIn) return false;
    const MathsHeader* header = header_with(accurate_name(code.name));
    return header != nullptr && header != maths_headers.data();
}

Value call_built_in(FunctionWriter& writer, const typed::Expression& call) {
    return BuiltInWriter(writer, call).write();
}

// Where the two types have scalars of different sizes, this assumes a little-endian device, as every CPU
// driver's is.
Value reinterpret(FunctionWriter& writer, const Value& number, typed::TypeId type) {
    const typed::Type &from = writer.type(number.type), &to = writer.type(type);
    if (!from.is_number() || !to.is_number()) writer.refuse("this conversion");
    if (number.variation() == Variation::Uniform) {
        const std::string operand =
            from.is_scalar() ? fmt::format("({}){}", name_of(from.scalar), number.code().at(Prefix))
                             : number.code().text;
        return {type, {{fmt::format("as_{}({})", name_of(to.scalar, to.count), operand), to.scalar}}};
    }
    std::vector<Code> parts = components_of(writer, number);
    if (from.count == 3) parts.push_back(converted(integer_literal(0), from.scalar));
    const std::size_t from_bytes = bytes_of(from.scalar), to_bytes = bytes_of(to.scalar);
    const auto bits = [](std::size_t bytes) { return integer_literal(static_cast<std::int64_t>(8 * bytes)); };
    for (Code& part : parts) {
        if (from_bytes != to_bytes) part = same_bits(widened(part), unsigned_of(from.scalar));
        if (from_bytes > to_bytes) part = writer.named(part);
    }
    Value result{type};
    for (std::size_t i = 0; i < to.count; ++i) {
        Code word = parts[i * to_bytes / from_bytes];
        if (from_bytes > to_bytes) word = binary(">>", word, bits(i * to_bytes % from_bytes));
        if (from_bytes != to_bytes) word = converted(word, unsigned_of(to.scalar));
        for (std::size_t byte = from_bytes; byte < to_bytes; byte += from_bytes)
            word = binary(
                "|", word,
                binary("<<", converted(parts[(i * to_bytes + byte) / from_bytes], word.scalar), bits(byte)));
        result.parts.push_back(same_bits(word, to.scalar));
    }
    return result;
}

}  // namespace cleave::lanes
