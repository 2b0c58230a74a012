#include "runtime/device/driver_macros.hpp"

#include <fmt/ranges.h>

#include <sstream>

#include "embedded/embedded.hpp"

namespace cleave {

DriverMacros query_driver_macros(Executor& executor, std::set<std::string> names) {
    const std::string doubles = "cl_khr_fp64";
    // Most code tests no macro, and needs no build here. The list of extensions would not do, since Wine
    // leaves doubles out of it.
    if (names.empty()) {
        const bool has_doubles = executor.device().handle.getInfo<CL_DEVICE_DOUBLE_FP_CONFIG>() != 0;
        return {{doubles, has_doubles ? std::optional<std::string>("1") : std::nullopt}};
    }
    names.insert(doubles);
    constexpr std::size_t bytes_per_macro = 512;
    std::string lines(names.size() * bytes_per_macro, '\0');
    cl::Kernel kernel =
        executor.programs().kernel(fmt::format("#define MACROS LINE({})\n{}", fmt::join(names, ") LINE("),
                                               embedded_files().at("kernels/engine/macros.cl")),
                                   "spell_macros");
    const cl::Buffer buffer(executor.context(), CL_MEM_COPY_HOST_PTR, lines.size(), lines.data());
    set_arguments(kernel, 0, buffer, static_cast<cl_uint>(lines.size()));
    executor.launch(kernel, {1, 1}, {1, 1});
    executor.queue().enqueueReadBuffer(buffer, CL_TRUE, 0, lines.size(), lines.data());

    DriverMacros macros;
    std::istringstream text(lines.substr(0, lines.find('\0')));
    for (const std::string& name : names) {
        std::string line;
        std::getline(text, line);
        macros[name] = line == name ? std::nullopt : std::optional(line);
    }
    return macros;
}

}  // namespace cleave
