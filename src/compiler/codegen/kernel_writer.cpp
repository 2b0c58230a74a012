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
    FilledParts parts;
    for (const KernelDescription::Function& function : kernel.functions) {
        const TypedPass& typed = passes[stages.size()];
        std::set<Read> reads;
        for (const std::string& helper : readers_used(*typed.module, *typed.function))
            reads.emplace(helper, lanes::Access::Pixel);
        const typed::Function& own = typed.module->functions[*typed.function];
        TemplateObject form =
            function_data(kernel, function, lanes::Access::Pixel, own.result_name + function.suffix);
        form.insert({{"inlining", "INLINE"},
                     {"entry", own.name + function.suffix},
                     {"arguments", fmt::format("{}", fmt::join(function.arguments, ", "))}});
        TemplateObject values = readers_data(function, reads);
        values.insert({{"forms", TemplateList{form}},
                       {"source", instantiate(function.pass->file->source, *typed.module, *typed.function,
                                              function.suffix, function.pixel())}});
        stages.emplace_back(values);
        parts.calls.push_back(form);
    }
    parts.headers = {"target.h", "storage.h", "edges.h"};
    parts.values = {{"stages", stages}};
    for (const KernelDescription::Loop& loop : kernel.loops)
        parts.checks.push_back(kernel.is_for_cpu ? KernelDescription::Loop::Checks::Everywhere : loop.checks);
    return fill_templates(kernel, std::move(parts), catalogue);
}

}  // namespace

GeneratedKernel write_kernel(const KernelDescription& kernel, const Catalogue& catalogue) {
    std::vector<TypedPass> passes;
    for (const KernelDescription::Function& function : kernel.functions) {
        passes.push_back(typed_pass(*function.pass, function.pixel(), catalogue));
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
