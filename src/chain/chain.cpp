#include "chain/chain.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <string_view>
#include <utility>
#include <variant>

#include "core/error.hpp"

namespace cleave {
namespace {

constexpr std::size_t max_inputs = 16;

Strings parameter_names(const StageUse& use) {
    return strings_of(use.stage->parameters, &Parameter::name);
}

const StageUse& only_stage_with(const Chain& chain, std::string_view parameter) {
    std::vector<const StageUse*> owners;
    Strings all;
    for (const StageUse& use : chain.stages) {
        const Strings names = parameter_names(use);
        const auto index = find_name(names, parameter);
        if (index && !std::holds_alternative<ParameterLink>(use.values[*index])) owners.push_back(&use);
        all.insert(all.end(), names.begin(), names.end());
    }
    if (owners.empty()) throw Error("{}", unknown_name("parameter", parameter, all));
    if (owners.size() > 1)
        throw Error("'{0}' is a parameter of {1}; say which, as {2}.{0}", parameter,
                    fmt::join(strings_of(owners, &StageUse::name), " and "), owners[0]->name);
    return *owners[0];
}

}  // namespace

const Value* StageUse::value_of(std::string_view parameter) const {
    const auto found = std::ranges::find(stage->parameters, parameter, &Parameter::name);
    return found == stage->parameters.end() ? nullptr : &values[found - stage->parameters.begin()];
}

bool Variant::runs_like(const Variant& other) const {
    return fuse == other.fuse && result == other.result && shape == other.shape &&
           group_sizes == other.group_sizes && transfers == other.transfers;
}

const Value* Chain::value_at(const ParameterAddress& address) const {
    const auto found = std::ranges::find(stages, address.stage_name, &StageUse::name);
    return found == stages.end() ? nullptr : found->value_of(address.parameter);
}

Value* Chain::value_at(const ParameterAddress& address) {
    return const_cast<Value*>(std::as_const(*this).value_at(address));
}

const Parameter& Chain::parameter_at(const ParameterAddress& address) const {
    const StageUse& use = *std::ranges::find(stages, address.stage_name, &StageUse::name);
    return *std::ranges::find(use.stage->parameters, address.parameter, &Parameter::name);
}

ParameterAddress Chain::address_of(std::string_view text) const {
    const auto dot = text.rfind('.');
    const std::string_view parameter = dot == std::string_view::npos ? text : text.substr(dot + 1);
    const StageUse& use =
        dot == std::string_view::npos
            ? only_stage_with(*this, parameter)
            : stages[require_name(strings_of(stages, &StageUse::name), text.substr(0, dot), "stage")];
    const Strings names = parameter_names(use);
    const auto index = find_name(names, parameter);
    if (!index) throw Error("{}: {}", use.name, unknown_name("parameter", parameter, names));
    return {use.name, names[*index]};
}

std::string Chain::current_preset() const {
    const auto holds = [&](const std::pair<ParameterAddress, Value>& setting) {
        const Value* value = value_at(setting.first);
        return value == nullptr || *value == setting.second;
    };
    for (const Preset& preset : presets)
        if (std::ranges::all_of(preset.values, holds)) return preset.name;
    return {};
}

const Variant& Chain::variant(std::string_view wanted) const {
    return variants[wanted.empty() ? 0
                                   : require_name(strings_of(variants, &Variant::name), wanted, "variant")];
}

std::size_t Chain::inputs_needed() const {
    std::size_t needed = 0;
    for (const StageUse& use : stages)
        for (const std::string& input : use.inputs)
            if (const auto index = input_index(input)) needed = std::max(needed, *index + 1);
    return needed;
}

std::string input_name(std::size_t index) {
    return index == 0 ? "input" : fmt::format("input{}", index + 1);
}

std::optional<std::size_t> input_index(std::string_view name) {
    for (std::size_t index = 0; index < max_inputs; ++index)
        if (name == input_name(index)) return index;
    return std::nullopt;
}

std::string result_named(const Chain& chain, std::string_view name) {
    Strings names;
    for (const StageUse& use : chain.stages)
        for (const auto& pass : use.stage->passes)
            names.push_back(pass == use.stage->passes.back() ? use.name : use.name + '/' + pass->name);
    return names[require_name(names, name, "stage")];
}

StageUse make_stage_use(std::shared_ptr<const Stage> stage, const std::string& previous) {
    StageUse use{stage->name};
    for (const Parameter& parameter : stage->parameters) use.values.push_back(parameter.default_value);
    for (std::size_t i = 0; i < stage->inputs.size(); ++i)
        use.inputs.push_back(i == 0 ? previous : input_name(i));
    use.size = stage->last().size;
    use.stage = std::move(stage);
    return use;
}

Variant automatic_variant() {
    return {"auto", "The planner fuses stages wherever that repeats no work", std::nullopt};
}

Chain chain_of_one(std::shared_ptr<const Stage> stage) {
    Chain chain{stage->name, stage->about};
    chain.stages.push_back(make_stage_use(std::move(stage), input_name(0)));
    if (input_index(chain.stages[0].name)) chain.stages[0].name += "_stage";
    chain.variants.push_back(automatic_variant());
    return chain;
}

Chain with_inputs(Chain chain, std::size_t count) {
    const auto is_replaced = [&](const StageUse& use) {
        return input_index(use.stands_in_for).value_or(count) < count && use.role.next.empty();
    };
    for (const StageUse& stand_in : chain.stages) {
        if (stand_in.stands_in_for.empty()) continue;
        for (StageUse& use : chain.stages) {
            if (is_replaced(stand_in))
                std::ranges::replace(use.inputs, stand_in.name, stand_in.stands_in_for);
            else
                std::ranges::replace(use.inputs, stand_in.stands_in_for, stand_in.name);
        }
    }
    std::erase_if(chain.stages, is_replaced);
    for (StageUse& state : chain.stages)
        if (input_index(state.stands_in_for).value_or(count) < count) state.inputs = {state.stands_in_for};
    return chain;
}

Chain ending_at(Chain chain, const std::string& result) {
    if (result.empty()) return chain;
    const Strings names = strings_of(chain.stages, &StageUse::name);
    const std::size_t last = require_name(names, result, "stage");
    std::vector<bool> needed(names.size());
    for (Strings pending{result}; !pending.empty();) {
        const auto index = find_name(names, pending.back());
        pending.pop_back();
        if (!index || needed[*index]) continue;
        if (*index > last)
            throw Error("'{}' cannot be a result, as it needs the later '{}'", result, names[*index]);
        needed[*index] = true;
        const StageUse& use = chain.stages[*index];
        pending.insert(pending.end(), use.inputs.begin(), use.inputs.end());
        pending.push_back(use.role.next);
        for (const StageUse& stand_in : chain.stages)
            if (std::ranges::count(use.inputs, stand_in.stands_in_for) > 0) pending.push_back(stand_in.name);
    }
    std::erase_if(chain.stages, [&](const StageUse& use) { return !needed[*find_name(names, use.name)]; });
    return chain;
}

Chain without_bypassed(Chain chain, std::shared_ptr<const Stage> identity) {
    for (const StageUse& skipped : chain.stages) {
        if (!skipped.bypassed) continue;
        for (StageUse& use : chain.stages) {
            std::ranges::replace(use.inputs, skipped.name, skipped.inputs.at(0));
            if (use.role.next == skipped.name) use.role.next = skipped.inputs[0];
        }
    }
    const StageUse last = chain.stages.back();
    std::erase_if(chain.stages, [](const StageUse& use) { return use.bypassed; });
    if (last.bypassed && (chain.stages.empty() || chain.stages.back().name != last.inputs[0]))
        chain.stages.emplace_back(make_stage_use(std::move(identity), last.inputs[0])).name = last.name;
    return chain;
}

void apply_preset(Chain& chain, std::string_view name) {
    if (chain.presets.empty()) throw Error("'{}' has no presets", chain.name);
    const Preset& preset =
        chain.presets[require_name(strings_of(chain.presets, &Preset::name), name, "preset")];
    for (const auto& [address, value] : preset.values)
        if (Value* target = chain.value_at(address)) *target = value;
}

void apply_setting(Chain& chain, std::string_view setting) {
    const auto equals = setting.find('=');
    if (equals == std::string_view::npos)
        throw UsageError("--set takes STAGE.PARAM=VALUE or PARAM=VALUE, not '{}'", setting);
    const ParameterAddress address = chain.address_of(trimmed(setting.substr(0, equals)));
    try {
        *chain.value_at(address) = chain.parameter_at(address).parse(setting.substr(equals + 1));
    } catch (const Error& error) {
        throw Error("{}: {}", address.stage_name, error.what());
    }
}

}  // namespace cleave
