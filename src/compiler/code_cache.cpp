#include "compiler/code_cache.hpp"

#include <algorithm>

#include "core/error.hpp"

namespace cleave {
namespace {

/// Every save of a kernel file adds entries, so each cache is cleared when it reaches this size.
constexpr std::size_t max_entries = 1024;

/// Makes a node run the same function of another version of its stage. Parameters keep their values by name.
void use_version(PassCall& call, const std::shared_ptr<const Stage>& stage) {
    const Pass& loaded = *call.pass;
    const auto same = std::ranges::find_if(stage->passes, [&](const auto& pass) {
        return pass->function().name == loaded.function().name &&
               pass->inputs.size() == loaded.inputs.size() &&
               pass->argument_with({Pass::Binding::Output}) ==
                   loaded.argument_with({Pass::Binding::Output}) &&
               pass->returns == loaded.returns && pass->member == loaded.member;
    });
    if (same == stage->passes.end())
        throw Error(loaded.origin,
                    "this driver's macros give '{}' other pictures than it has without them; keep its "
                    "inputs and its result the same for every driver",
                    loaded.name);
    std::vector<Value> values;
    std::map<std::size_t, RangeLimit> widening;
    for (const Parameter& parameter : (*same)->parameters) {
        const auto old = std::ranges::find(loaded.parameters, parameter.name, &Parameter::name);
        const auto index = static_cast<std::size_t>(old - loaded.parameters.begin());
        const bool is_kept = old != loaded.parameters.end() && old->type == parameter.type &&
                             old->components == parameter.components;
        if (!is_kept && follows_range(parameter.default_value))
            throw Error(loaded.origin,
                        "'{}' follows the range of an input, so it must be there for every driver",
                        parameter.name);
        if (is_kept && call.widening.contains(index)) widening[values.size()] = call.widening.at(index);
        values.push_back(is_kept ? call.values[index] : parameter.default_value);
    }
    if ((*same)->function().group_size != loaded.function().group_size)
        call.launch_settings.group_size = (*same)->launch_settings.group_size;
    call.values = std::move(values);
    call.widening = std::move(widening);
    call.pass = same->get();
    call.driver_stage = stage;
}

}  // namespace

KernelSource CodeCache::source(CodeKey key, const std::function<std::string()>& write) {
    if (const auto known = sources_.find(key); known != sources_.end()) return known->second;
    if (sources_.size() == max_entries) sources_.clear();
    ++sources_written_;
    return sources_[key] = KernelSource(write());
}

KernelSource CodeCache::engine_kernel(const std::string& defines, std::string_view file) {
    return source(key_of<CodeKey>(defines, file), [&] { return defines + catalogue_.engine_source(file); });
}

const GeneratedKernel& CodeCache::generated_kernel(const KernelDescription& description) {
    const auto key = key_of<CodeKey>(description);
    if (const auto known = generated_.find(key); known != generated_.end()) return known->second;
    if (generated_.size() == max_entries) generated_.clear();
    ++sources_written_;
    return generated_[key] = write_kernel(description, catalogue_);
}

const TunedSignature& CodeCache::signature_of(const TunedKernel& tuned) {
    const auto known = signatures_.find(tuned.path);
    return known != signatures_.end() ? known->second
                                      : signatures_[tuned.path] = catalogue_.signature_of(tuned);
}

std::shared_ptr<const Stage> CodeCache::stage_for_driver(const Stage& stage) {
    const auto key = key_of<CodeKey>(stage.file->text, stage.file->request, stage.function);
    if (const auto known = stages_.find(key); known != stages_.end()) return known->second;
    if (stages_.size() == max_entries) stages_.clear();
    const DriverMacros macros = query_macros_(stage.file->driver_macros);
    const bool is_as_loaded = stage.file->driver_macros.empty() && macros.at("cl_khr_fp64");
    return stages_[key] = is_as_loaded ? nullptr : catalogue_.stage_with(stage, macros);
}

Graph CodeCache::for_driver(Graph graph) {
    for (Node& node : graph) {
        if (!query_macros_ || !node.is_users_stage() || node.call().driver_stage ||
            node.pass().file->path != node.call().stage->path)
            continue;
        if (const auto stage = stage_for_driver(*node.call().stage)) use_version(node.call(), stage);
    }
    return graph;
}

}  // namespace cleave
