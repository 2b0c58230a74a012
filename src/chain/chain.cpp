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
        const auto index = use.stage->find_parameter(parameter);
        const auto has_it = [&](const std::string& name) {
            return lower_case(name).ends_with('.' + lower_case(parameter));
        };
        if (!index && std::ranges::any_of(names, has_it)) owners.push_back(&use);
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

std::string PictureSource::text() const {
    return stage + (result.empty() ? "" : '/' + result) +
           (frames_back == 0 ? "" : fmt::format("[-{}]", frames_back));
}

PictureSource StageUse::source_of(std::size_t slot) const {
    const auto exact = exact_inputs.find(slot);
    return exact != exact_inputs.end() && exact->second.stage == inputs.at(slot)
               ? exact->second
               : PictureSource{inputs.at(slot)};
}

void StageUse::connect(std::size_t slot, const PictureSource& source) {
    inputs.resize(std::max(inputs.size(), slot + 1));
    inputs[slot] = source.stage;
    exact_inputs[slot] = source;
}

void StageUse::redirect(const std::string& from, const PictureSource& to) {
    for (std::size_t slot = 0; slot < inputs.size(); ++slot)
        if (inputs[slot] == from)
            connect(slot, {to.stage, to.result,
                           std::min(max_frames_back, to.frames_back + source_of(slot).frames_back)});
}

Strings StageUse::input_texts() const {
    Strings texts;
    while (texts.size() < inputs.size()) texts.push_back(source_of(texts.size()).text());
    return texts;
}

Strings StageUse::other_results() const {
    if (!stage->chain)
        return strings_of(std::span(stage->passes).first(stage->passes.size() - 1), &Pass::name);
    Strings results;
    for (const StageUse& inner : stage->chain->stages) {
        const bool is_last = &inner == &stage->chain->stages.back();
        if (!is_last) results.push_back(inner.name);
        for (const std::string& result : inner.other_results())
            results.push_back(is_last ? result : inner.name + '/' + result);
    }
    return results;
}

bool Chain::is_simulation() const {
    return std::ranges::any_of(stages, [](const StageUse& use) {
        return !use.role.next.empty() || (use.stage->chain && use.stage->chain->is_simulation());
    });
}

std::map<std::string, std::string> Variant::schedule_in_words() const {
    std::map<std::string, std::string> words;
    for (const auto& [picture, placement] : schedule) words[picture] = name_of(placement);
    return words;
}

std::optional<Placement> Variant::placement_of(const std::string& picture) const {
    const auto asked = schedule.find(picture);
    return asked != schedule.end() ? std::optional(asked->second) : std::nullopt;
}

bool Variant::runs_like(const Variant& other) const {
    return fuse == other.fuse && result == other.result && shape == other.shape &&
           group_sizes == other.group_sizes && transfers == other.transfers && schedule == other.schedule;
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
    // Both a stage's name and the parameter of a chain within this one may have dots.
    const Strings names = strings_of(stages, &StageUse::name);
    auto dot = text.rfind('.');
    while (dot != std::string_view::npos && dot > 0 && !find_name(names, text.substr(0, dot)) &&
           text.rfind('.', dot - 1) != std::string_view::npos)
        dot = text.rfind('.', dot - 1);
    const StageUse& use = dot == std::string_view::npos
                              ? only_stage_with(*this, text)
                              : stages[require_name(names, text.substr(0, dot), "stage")];
    try {
        const std::string_view parameter = dot == std::string_view::npos ? text : text.substr(dot + 1);
        return {use.name, use.stage->parameters[use.stage->parameter_index(parameter)].name};
    } catch (const Error& error) {
        throw Error("{}: {}", use.name, error.what());
    }
}

std::string Chain::current_preset() const {
    const auto holds = [&](const std::pair<ParameterAddress, Value>& setting) {
        const Value* value = value_at(setting.first);
        return value == nullptr || *value == setting.second;
    };
    // A preset that was added since the file was read may set more values than the others, and then says
    // more.
    const Preset* best = nullptr;
    for (const Preset& preset : presets)
        if ((best == nullptr || preset.values.size() > best->values.size()) &&
            std::ranges::all_of(preset.values, holds))
            best = &preset;
    return best != nullptr ? best->name : "";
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

PictureSource find_result(std::span<const StageUse> stages, std::string_view text, std::string_view what) {
    const Strings names = strings_of(stages, &StageUse::name);
    if (const auto index = find_name(names, text)) return {names[*index]};
    for (const StageUse& use : stages) {
        if (!lower_case(text).starts_with(lower_case(use.name) + '/')) continue;
        std::string wanted(text.substr(use.name.size() + 1));
        if (use.stage->chain) {
            const PictureSource inner = find_result(use.stage->chain->stages, wanted, "result");
            const bool is_last = inner.stage == use.stage->chain->stages.back().name;
            return {use.name, is_last ? inner.result : inner.text()};
        }
        if (const auto pass = use.stage->find_pass(wanted)) {
            if (*pass + 1 == use.stage->passes.size()) return {use.name};
            wanted = use.stage->passes[*pass]->name;
        }
        const Strings others = use.other_results();
        return {use.name, others[require_name(others, wanted, "result")]};
    }
    throw Error("{}", unknown_name(what, text, names));
}

PictureSource find_source(std::span<const StageUse> earlier, std::string_view text) {
    const bool is_name = find_name(strings_of(earlier, &StageUse::name), text).has_value();
    const FrameReference frame = is_name ? FrameReference{std::string(text)} : parse_frame_reference(text);
    if (earlier.empty() && !input_index(lower_case(frame.name)))
        throw Error("{}", unknown_name("earlier stage", frame.name, {input_name(0)}));
    const bool is_input = input_index(frame.name) || (!is_name && lower_case(frame.name) == input_name(0));
    PictureSource source =
        is_input ? PictureSource{lower_case(frame.name)} : find_result(earlier, frame.name, "earlier stage");
    source.frames_back = frame.frames_back;
    return source;
}

std::string result_named(const Chain& chain, std::string_view name) {
    return find_result(chain.stages, name, "stage").text();
}

StageUse make_stage_use(std::shared_ptr<const Stage> stage, const std::string& previous) {
    StageUse use{stage->name};
    for (const Parameter& parameter : stage->parameters) use.values.push_back(parameter.default_value);
    // A chain that can do without its input, as `field` can, still reads a stage before it.
    const std::size_t least = !stage->inputs.empty() && !input_index(previous) && stage->chain ? 1 : 0;
    for (std::size_t i = 0; i < std::max(least, stage->required_inputs()); ++i)
        use.inputs.push_back(i == 0 ? previous : input_name(i));
    if (!stage->chain) use.size = stage->last().size;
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
                use.redirect(stand_in.name, {stand_in.stands_in_for});
            else
                use.redirect(stand_in.stands_in_for, {stand_in.name});
        }
    }
    std::erase_if(chain.stages, is_replaced);
    for (StageUse& state : chain.stages)
        if (input_index(state.stands_in_for).value_or(count) < count) state.inputs = {state.stands_in_for};
    for (StageUse& use : chain.stages)
        while (use.inputs.size() < use.stage->inputs.size() && chain.inputs_needed() < count)
            use.inputs.push_back(input_name(chain.inputs_needed()));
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
            const PictureSource source = skipped.source_of(0);
            use.redirect(skipped.name, source);
            if (use.role.next != skipped.name) continue;
            use.role.next = source.stage;
            use.role.next_result = source.result;
        }
    }
    const StageUse last = chain.stages.back();
    std::erase_if(chain.stages, [](const StageUse& use) { return use.bypassed; });
    if (last.bypassed && (chain.stages.empty() || chain.stages.back().name != last.source_of(0).text())) {
        StageUse& copy = chain.stages.emplace_back(make_stage_use(std::move(identity), last.inputs[0]));
        copy.name = last.name;
        copy.connect(0, last.source_of(0));
    }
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
