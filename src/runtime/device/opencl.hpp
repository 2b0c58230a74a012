#pragma once

#include <CL/opencl.hpp>

#include <exception>
#include <string>

#include "core/error.hpp"

namespace cleave {

/// Returns a message for the user about any exception. For an OpenCL error, it names the call and the error
/// code.
std::string describe(const std::exception& error);

/// Returns any exception as an Error, which has the message that `describe` gives.
Error as_error(const std::exception& error);

/// Returns whether the command has finished, without waiting. Throws if it failed.
bool is_complete(const cl::Event& event);

/// Sets consecutive arguments of a kernel, starting at index `first`.
template <typename... Arguments>
void set_arguments(cl::Kernel& kernel, cl_uint first, const Arguments&... arguments) {
    (kernel.setArg(first++, arguments), ...);
}

}  // namespace cleave
