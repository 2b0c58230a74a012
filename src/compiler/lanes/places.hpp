#pragma once

#include <optional>

#include "compiler/lanes/function_writer.hpp"

// These functions read and write variables, their parts, and what pointers point to. An object that varies
// holds a vector in place of each scalar, so a float3 becomes three vectors.
namespace cleave::lanes {

Place variable_place(FunctionWriter& writer, std::size_t variable);
Place member_place(FunctionWriter& writer, Place record, std::size_t field);
Place element_place(FunctionWriter& writer, Place array_or_vector, const Code& index, typed::TypeId element);
Place pointed_place(FunctionWriter& writer, const Value& pointer, const Code& index);

/// Declares a variable of the compiler's own. If it varies, it starts as zeros.
Place temporary(FunctionWriter& writer, typed::TypeId type, Variation variation,
                const std::string& stem = "t");
/// Returns a place that holds the value, which is a new variable unless the value is a name already.
Place place_holding(FunctionWriter& writer, const Value& value);

Value address_of(FunctionWriter& writer, const Place& place, typed::TypeId pointer);
Value moved_pointer(FunctionWriter& writer, Value pointer, const Code& elements);

/// `type` is that of the result, which differs from the place's if it has a swizzle.
Value load(FunctionWriter& writer, const Place& place, typed::TypeId type);

/// Stores a value in the lanes of the mask, or in all lanes. The place must vary at least as much as the
/// value.
void store(FunctionWriter& writer, const Place& place, const Value& value, const std::optional<Code>& mask);

/// Stores a value in the lanes that are on, and records it if the place must vary to hold the value.
void assign(FunctionWriter& writer, const Place& place, const Value& value);

void declare(FunctionWriter& writer, std::size_t variable, const std::optional<Value>& value);

/// Records that an object must hold a value for each lane.
void make_varying(FunctionWriter& writer, const Target& target);

/// Returns the components of a number. A scalar is repeated `count` times.
std::vector<Code> components_of(FunctionWriter& writer, const Value& number, std::size_t count = 1);

/// These return a value's text for an object that varies, or else for one that is stored as the value is. An
/// initialiser may be a bare list in braces.
std::string initialiser(FunctionWriter& writer, const Value& value, bool varies);
std::string whole_value(FunctionWriter& writer, const Value& value, bool varies);

}  // namespace cleave::lanes
