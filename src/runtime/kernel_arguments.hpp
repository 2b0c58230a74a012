#pragma once

#include <span>
#include <vector>

#include "plan/arguments.hpp"
#include "runtime/device/opencl.hpp"

namespace cleave {

/// Sets those of a kernel's arguments that are the same at every launch, and owns the objects that they need.
class ConstantArguments {
public:
    void set(const cl::Context& context, cl::Kernel& kernel, std::span<const Argument> arguments);

private:
    std::vector<cl::Buffer> buffers_;
    std::vector<cl::Sampler> samplers_;
};

}  // namespace cleave
