#include "compiler/codegen/kernel_writer.hpp"

#include <fmt/ranges.h>

#include "compiler/analysis/stage_analyses.hpp"
#include "compiler/codegen/instantiation.hpp"
#include "compiler/codegen/kernel_template.hpp"
#include "compiler/codegen/lanes_kernel.hpp"

namespace cleave {
namespace {

/// Returns a kernel that calls each function as its author wrote it, for one pixel at a time.
std::string write_per_pixel(const KernelDescription& kernel, const std::vector<TypedPass>& passes,
                            const Catalogue& catalogue) {
    TemplateList stages;
    for (const KernelDescription::Function& function : kernel.functions) {
        const TypedPass& typed = passes[stages.size()];
        const auto reader = [&](const char* helper) {
            return reader_data(function, helper, lanes::Access::Pixel);
        };
        TemplateObject values = function_data(function, lanes::Access::Pixel);
        values.insert(
            {{"readers", list_of(std::array{"value_at", "colour_at", "rgba8_at", "alpha_at"}, reader)},
             {"source", instantiate(function.pass->file->source, *typed.module, *typed.function,
                                    function.suffix, function.has_colour_pixels())},
             {"call", fmt::format("{}{}({})", function.pass->function().name, function.suffix,
                                  fmt::join(function.arguments, ", "))}});
        stages.emplace_back(values);
    }
    return fill_templates(kernel, catalogue.engine_source("target.h"), "pixels", {{"stages", stages}},
                          catalogue);
}

}  // namespace

GeneratedKernel write_kernel(const KernelDescription& kernel, const Catalogue& catalogue) {
    std::vector<TypedPass> passes;
    for (const KernelDescription::Function& function : kernel.functions) {
        passes.push_back(typed_pass(*function.pass, function.has_colour_pixels(), catalogue));
        typed::require_no_errors(passes.back().diagnostics());
    }
    GeneratedKernel result;
    try {
        if (kernel.wants_lanes) return {KernelSource(write_in_lanes(kernel, passes, catalogue)), true};
    } catch (const lanes::Obstacle& obstacle) {
        result.lanes_obstacle =
            warning_at(obstacle.location(),
                       fmt::format("{} cannot run in vector lanes, so this stage runs one pixel at a time",
                                   obstacle.message()));
    }
    result.source = KernelSource(write_per_pixel(kernel, passes, catalogue));
    return result;
}

}  // namespace cleave
