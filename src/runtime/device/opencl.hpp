#pragma once

#include <CL/opencl.hpp>
#include <exception>
#include <string>
#include "core/error.hpp"

namespace cleave {

/// A message for the user from any exception. For OpenCL's, it names the call and the error.
std::string describe(const std::exception& error);

/// Returns any exception as an Error, which has the message that `describe` gives.
Error as_error(const std::exception& error);

/// Whether the command has finished, without waiting. Throws if it failed.
bool is_complete(const cl::Event& event);

/// Sets a kernel's arguments in order, from the one at `first`.
template <typename... Arguments>
void set_arguments(cl::Kernel& kernel, cl_uint first, const Arguments&... arguments) {
    (kernel.setArg(first++, arguments), ...);
}

}  // namespace cleave
