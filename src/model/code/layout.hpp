#pragma once

#include <vector>

#include "language/typed/module.hpp"
#include "model/machine/memory.hpp"

// These say which scalars a value of each type consists of.
namespace cleave::model {

/// Thrown while translating code that the model cannot run.
struct Unsupported {
    std::string what;
};

/// Returns a number's scalar. A pointer, an image, a sampler or an event is one Ulong.
Scalar scalar_of(const typed::Type& type);
std::size_t size_in_memory(const typed::Type& type);

/// Returns the scalars of a type, in order. Those of a union are its words or its bytes.
std::vector<Part> parts_of(const typed::Module& module, typed::TypeId type);

/// Returns the type without its array dimensions.
const typed::Type& innermost_type(const typed::Module& module, typed::TypeId type);

/// Returns whether each of the function's variables has to be in memory, since it is shared or has an
/// address.
std::vector<bool> variables_in_memory(const typed::Module& module, const typed::Function& function);

/// Returns the component that an element of a vector names, if that is a constant within the vector.
std::optional<std::size_t> fixed_component(const typed::Module& module, const typed::Expression& element);

}  // namespace cleave::model
