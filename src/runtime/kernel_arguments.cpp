#include "runtime/kernel_arguments.hpp"

#include <array>

#include "core/overloaded.hpp"

namespace cleave {

void ConstantArguments::set(const cl::Context& context, cl::Kernel& kernel,
                            std::span<const Argument> arguments) {
    for (cl_uint i = 0; i < arguments.size(); ++i)
        std::visit(
            Overloaded{
                [&](int value) { kernel.setArg(i, value); }, [&](float value) { kernel.setArg(i, value); },
                [&](const argument::Bytes& value) {
                    kernel.setArg(i, value.bytes.size(), value.bytes.data());
                },
                [&](argument::Local local) { kernel.setArg(i, cl::Local(local.bytes)); },
                [&](const argument::Sampler& sampler) {
                    constexpr std::array<cl_addressing_mode, 4> edges{CL_ADDRESS_CLAMP_TO_EDGE,
                                                                      CL_ADDRESS_CLAMP, CL_ADDRESS_REPEAT,
                                                                      CL_ADDRESS_MIRRORED_REPEAT};
                    kernel.setArg(
                        i, samplers_.emplace_back(context, sampler.is_normalised,
                                                  edges.at(static_cast<std::size_t>(sampler.edge)),
                                                  sampler.is_linear ? CL_FILTER_LINEAR : CL_FILTER_NEAREST));
                },
                [&](const argument::Data& data) {
                    kernel.setArg(i, buffers_.emplace_back(context, CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR,
                                                           data.words.size() * sizeof data.words[0],
                                                           const_cast<std::uint32_t*>(data.words.data())));
                },
                [](const auto& /*set for each launch*/) {}},
            arguments[i]);
}

}  // namespace cleave
