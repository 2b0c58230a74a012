#include "chain/nested_chain.hpp"

#include <algorithm>

namespace cleave {

std::shared_ptr<const Stage> stage_of_chain(const Chain& chain, const std::string& path) {
    Chain inner = ending_at(chain, chain.variants[0].result);
    Stage stage{chain.name, path, chain.about};
    std::size_t inputs = inner.inputs_needed();
    for (const StageUse& use : inner.stages) {
        stage.passes.insert(stage.passes.end(), use.stage->passes.begin(), use.stage->passes.end());
        if (const auto replaced = input_index(use.stands_in_for)) inputs = std::max(inputs, *replaced + 1);
        for (std::size_t i = 0; i < use.values.size(); ++i) {
            if (std::holds_alternative<ParameterLink>(use.values[i])) continue;
            Parameter& parameter = stage.parameters.emplace_back(use.stage->parameters[i]);
            parameter.name = use.name + '.' + parameter.name;
            parameter.default_value = use.values[i];
        }
    }
    const std::size_t required = with_inputs(inner, 0).inputs_needed();
    for (std::size_t i = 0; i < inputs; ++i) {
        stage.inputs.push_back(input_name(i));
        if (i >= required) stage.input_defaults[input_name(i)] = {};
    }
    stage.chain = std::make_shared<const Chain>(std::move(inner));
    return std::make_shared<const Stage>(std::move(stage));
}

Chain inner_chain(const StageUse& use) {
    Chain inner = *use.stage->chain;
    for (StageUse& each : inner.stages)
        for (std::size_t i = 0; i < each.values.size(); ++i)
            if (const Value* value = use.value_of(each.name + '.' + each.stage->parameters[i].name))
                each.values[i] = *value;
    return with_inputs(std::move(inner), use.inputs.size());
}

std::size_t stage_count(const StageUse& use) {
    if (!use.stage->chain) return 1;
    std::size_t count = 0;
    for (const StageUse& inner : use.stage->chain->stages) count += stage_count(inner);
    return count;
}

}  // namespace cleave
