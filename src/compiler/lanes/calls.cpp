#include "compiler/lanes/calls.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <utility>

#include "compiler/lanes/expressions.hpp"
#include "compiler/lanes/operators.hpp"
#include "compiler/lanes/places.hpp"

namespace cleave::lanes {
namespace {

/// Returns a call's result. A vector that varies is stored, so that its components can be used one by one.
Value result_of_call(FunctionWriter& writer, typed::TypeId type, Code call, bool has_effects) {
    call.scalar = writer.type(type).scalar;
    if (writer.type(type).kind == typed::Type::Kind::Void) {
        writer.add(call.text + ';');
        return {type, {call}};
    }
    if (!has_effects && !(call.is_varying() && writer.type(type).is_vector())) return {type, {call}};
    return load(writer, place_holding(writer, {type, {call}}), type);
}

Value read_as(FunctionWriter& writer, const typed::Expression& read, Access access, const Value& image,
              Code x, Code y) {
    if (access == Access::Gather) {
        x = widened(x);
        y = widened(y);
        if (writer.program.options().reports_rows_read && writer.innermost_masked())
            y = call_in_lanes("lanes_from_those_on", {y, *writer.mask()}, typed::Scalar::Int);
        writer.written.headers.insert("scattered.h");
    }
    const std::string& helper = read.name;
    writer.written.reads.emplace_back(helper, access);
    constexpr std::size_t gather_weight = 24;
    writer.written.weight += writer.program.options().read_weight * writer.type(read.type).count +
                             (access == Access::Gather ? gather_weight : 0);
    const Code call{
        fmt::format("{}({}, {}, {})", reader_name(helper, access, writer.program.options().suffix),
                    whole_value(writer, image, false), x.text, y.text),
        {},
        access == Access::Pixel ? Variation::Uniform : Variation::Varying};
    return result_of_call(writer, read.type, call, false);
}

/// Reads the one or two vectors that hold all the lanes' places, and puts their pixels in order.
Value read_and_shuffle(FunctionWriter& writer, const typed::Expression& read, const Value& image,
                       const Code& x, const Code& y) {
    constexpr int lanes = lane_count;
    const auto [least, greatest] = std::ranges::minmax(x.variation.steps);
    const int second = std::max(least, greatest - (lanes - 1));
    const auto vector_at = [&](int step) {
        const Code first = step == 0 ? x : binary("+", x, integer_literal(step));
        std::vector<Code> parts =
            components_of(writer, read_as(writer, read, Access::Lanes, image, first, y));
        for (Code& part : parts) part = writer.named(part);
        return parts;
    };
    const std::vector<Code> low = vector_at(least), high = second > least ? vector_at(second) : low;
    Variation::Steps order = x.variation.steps;
    for (int& step : order) step = step - least < lanes ? step - least : lanes + step - second;
    Value result{read.type};
    for (std::size_t i = 0; i < low.size(); ++i)
        result.parts.push_back(
            {fmt::format("SHUFFLED({}, {}, {})", low[i].text, high[i].text, fmt::join(order, ", ")),
             low[i].scalar, Variation::Varying});
    writer.written.weight += low.size();
    return result;
}

}  // namespace

Value call_function(FunctionWriter& writer, const typed::Expression& call) {
    if (writer.type(call.type).is_pointer()) writer.refuse("a function that returns a pointer");
    const std::vector<Value> arguments = evaluate_operands(writer, call);
    if (arguments.size() != writer.program.module().functions[call.index].arguments.size())
        writer.refuse("a call with another number of arguments than its function has");

    Specialisation::Key key{.function = call.index, .is_masked = writer.innermost_masked().has_value()};
    Strings texts;
    bool has_pointers = false;
    for (const Value& argument : arguments) {
        const bool is_pointer = writer.type(argument.type).is_pointer();
        has_pointers |= is_pointer;
        key.arguments.push_back(
            {argument.variation(), is_pointer && argument.target.variation == Variation::Varying});
        texts.push_back(
            whole_value(writer, argument, !is_pointer && argument.variation() == Variation::Varying));
        if (argument.target.offsets) texts.push_back(argument.target.offsets->text);
    }
    const Specialisation& callee = writer.program.specialise(key, call.position);
    for (const std::size_t pointer : callee.needs_varying_targets)
        make_varying(writer, arguments[pointer].target);
    if (callee.takes_mask) texts.push_back(writer.mask_or_all().text);
    if (callee.remembers) texts.emplace_back("recent");
    writer.written.remembers |= callee.remembers;
    writer.written.calls.push_back(&callee);
    writer.written.weight += callee.weight;
    writer.written.callees_scalars =
        std::max(writer.written.callees_scalars, callee.own_scalars + callee.callees_scalars);
    writer.require_room_on_stack();
    return result_of_call(writer, call.type,
                          {fmt::format("{}({})", callee.name, fmt::join(texts, ", ")), {}, callee.result},
                          has_pointers);
}

Value read_picture(FunctionWriter& writer, const typed::Expression& read) {
    const std::vector<Value> arguments = evaluate_operands(writer, read);
    const Value& image = arguments[0];
    const Code &x = arguments[1].code(), &y = arguments[2].code();
    if (image.variation() != Variation::Uniform)
        writer.refuse("a choice of `Image` that differs between pixels");
    if (y.is_uniform() && x.is_uniform()) return read_as(writer, read, Access::Pixel, image, x, y);
    if (y.is_uniform() && x.variation.has_pattern_of(Variation::Consecutive))
        return read_as(writer, read, Access::Lanes, image, x, y);
    // Footprints say nothing of the lanes that are off, so under a mask their places are not known to be
    // safe.
    const auto [least, greatest] = std::ranges::minmax(x.variation.steps);
    const bool is_shuffled = y.is_uniform() && x.variation.is_patterned() && !writer.innermost_masked() &&
                             std::cmp_less(greatest - least, 2 * lane_count);
    return is_shuffled ? read_and_shuffle(writer, read, image, x, y)
                       : read_as(writer, read, Access::Gather, image, x, y);
}

std::string reader_name(std::string_view helper, Access access, const std::string& suffix) {
    return fmt::format("{}_{}{}", helper, name_of(access), suffix);
}

}  // namespace cleave::lanes
