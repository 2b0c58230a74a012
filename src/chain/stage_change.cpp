#include "chain/stage_change.hpp"

#include <algorithm>
#include <utility>

#include "core/error.hpp"

namespace cleave {

std::optional<Value> nearest_allowed(Value value, const Parameter& parameter) {
    if (double* number = std::get_if<double>(&value); number != nullptr && parameter.bounds)
        *number = std::clamp(*number, parameter.bounds->low, parameter.bounds->high);
    try {
        return parameter.parse(to_text(value));
    } catch (const Error&) {
        return std::nullopt;
    }
}

StageUse with_stage(const StageUse& use, std::shared_ptr<const Stage> stage) {
    StageUse fresh = use;
    StageUse defaults = make_stage_use(std::move(stage), input_name(0));
    const auto& old_rule = use.stage->last().size;
    if (!use.size || (old_rule && (*use.size)[0].origin == (*old_rule)[0].origin)) fresh.size = defaults.size;
    fresh.stage = std::move(defaults.stage);
    fresh.values = std::move(defaults.values);
    fresh.inputs = std::move(defaults.inputs);
    while (fresh.inputs.size() < std::min(use.inputs.size(), fresh.stage->inputs.size()))
        fresh.inputs.push_back(input_name(fresh.inputs.size()));
    return fresh;
}

void use_file(Chain& chain, const std::string& from, const std::string& to, const FindStage& find_stage) {
    bool is_used = false;
    for (StageUse& use : chain.stages) {
        if (use.stage->path != from) continue;
        is_used = true;
        const std::string& function = use.stage->function;
        StageUse fresh =
            with_stage(use, find_stage(function.empty() ? to : fmt::format("{}:{}", to, function)));
        std::copy_n(use.inputs.begin(), std::min(use.inputs.size(), fresh.inputs.size()),
                    fresh.inputs.begin());
        fresh.bypassed = use.bypassed && !fresh.inputs.empty();
        for (std::size_t i = 0; i < fresh.values.size(); ++i) {
            const Parameter& parameter = fresh.stage->parameters[i];
            if (const Value* value = use.value_of(parameter.name))
                fresh.values[i] = nearest_allowed(*value, parameter).value_or(fresh.values[i]);
        }
        use = std::move(fresh);
    }
    if (!is_used) throw Error("no stage of the chain comes from {}", from);

    // These throw if the new file lacks a result that something in the chain reads.
    for (const StageUse& use : chain.stages) {
        for (const std::string& source : use.input_texts()) find_source(chain.stages, source);
        if (!use.role.next.empty())
            result_named(chain, PictureSource{use.role.next, use.role.next_result}.text());
    }
    for (const Probe& probe : chain.probes) result_named(chain, probe.stage);
}

}  // namespace cleave
