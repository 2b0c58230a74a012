#include "runtime/device/driver_macros.hpp"

#include <fmt/ranges.h>

#include <sstream>

#include "embedded/embedded.hpp"

namespace cleave {

DriverMacros query_driver_macros(Executor& executor, const std::set<std::string>& names) {
    // Every stage needs this one, and the list of extensions answers for it without a build.
    if (const std::string doubles = "cl_khr_fp64"; names == std::set{doubles}) {
        const bool has_doubles =
            is_in_word_list(doubles, executor.device().handle.getInfo<CL_DEVICE_EXTENSIONS>());
        return {{doubles, has_doubles ? std::optional<std::string>("1") : std::nullopt}};
    }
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
