#pragma once

#include <optional>
#include <string_view>

#include "language/pass.hpp"
#include "language/toml/toml_fields.hpp"

// These functions decide what the engine passes for each of a function's arguments.
namespace cleave {

/// The `//@` keys that settle what a plain kernel's signature leaves open. Each may be null.
struct SignatureKeys {
    const toml::node *layout = nullptr, *white = nullptr, *arguments = nullptr, *buffers = nullptr;
    bool in_place = false, has_work_size = false;
};

/// Gives a pass the inputs, parameters and bindings of its pixel function. If that returns a struct, `member`
/// names the pass's result, and is empty for the first.
void bind_pixel_function(Pass& pass, std::string_view member, const Strings& tables);

/// Does the same for a plain kernel. `output` names the argument that gives the result, and may be empty.
void bind_kernel(Pass& pass, const SignatureKeys& keys, std::string_view output, const Strings& tables);

/// Returns the binding for a value that the engine supplies, if the argument's name and type ask for one.
std::optional<Pass::Binding> supplied_binding(const typed::Argument& argument, bool is_plain);

Pass::Binding add_input(Pass& pass, const typed::Argument& argument);
Pass::Binding add_parameter(Pass& pass, const typed::Argument& argument, const Strings& tables);

bool is_integer(const typed::Argument& argument);

}  // namespace cleave
