#include "chain/preset_edits.hpp"

#include <algorithm>
#include <optional>
#include <utility>

#include "chain/stage_change.hpp"
#include "core/error.hpp"

namespace cleave {
namespace {

using PresetValue = std::pair<ParameterAddress, Value>;

/// Returns the preset with only the values that the chain takes, as nearly as its kernels allow.
Preset preset_within(const Preset& preset, const Chain& chain) {
    Preset fitted{preset.name, preset.about};
    for (const auto& [address, value] : preset.values)
        if (chain.value_at(address) != nullptr)
            if (auto allowed = nearest_allowed(value, chain.parameter_at(address)))
                fitted.values.emplace_back(address, std::move(*allowed));
    return fitted;
}

/// Merges the values of a preset that all three chains have.
Preset merged_values(const Preset& base, const Preset& mine, const Preset& theirs, MergeSide winner) {
    const auto value_of = [](const Preset& preset, const ParameterAddress& address) {
        const Value* value = value_in(preset, address);
        return value != nullptr ? std::optional(*value) : std::nullopt;
    };
    Preset preset{theirs.name, three_way(base.about, mine.about, theirs.about, winner)};
    for (const Preset* side : {&theirs, &mine}) {
        for (const PresetValue& setting : side->values) {
            const ParameterAddress& address = setting.first;
            if (side == &mine && value_in(theirs, address) != nullptr) continue;
            const auto old = value_of(base, address), own = value_of(mine, address);
            // A value is missing from `mine` if its stage was removed. If the stage stays, so does the value.
            if (auto value = three_way(old, own ? own : old, value_of(theirs, address), winner))
                preset.values.emplace_back(address, std::move(*value));
        }
    }
    return preset;
}

}  // namespace

std::string why_not_a_preset_name(const Chain& chain, const std::string& name) {
    const auto is_control = [](unsigned char letter) { return letter < ' ' || letter == 127; };
    if (trimmed(name).empty()) return "a preset needs a name";
    if (std::ranges::any_of(name, is_control)) return "a preset's name is one line of text";
    if (find_name(strings_of(chain.presets, &Preset::name), name))
        return fmt::format("there is already a preset called '{}'", name);
    if (chain.presets.size() >= max_chain_length)
        return fmt::format("a chain may have at most {} presets", max_chain_length);
    return {};
}

void add_preset(Chain& chain, const std::string& name) {
    if (const std::string why = why_not_a_preset_name(chain, name); !why.empty()) throw Error("{}", why);
    Preset preset{name};
    for (const StageUse& use : chain.stages) {
        for (std::size_t i = 0; i < use.values.size(); ++i) {
            const ParameterAddress address{use.name, use.stage->parameters[i].name};
            const auto sets_it = [&](const Preset& other) { return value_in(other, address) != nullptr; };
            if (!is_wired(use.values[i]) || std::ranges::any_of(chain.presets, sets_it))
                preset.values.emplace_back(address, use.values[i]);
        }
    }
    if (preset.values.empty()) throw Error("'{}' has no values to keep in a preset", chain.name);
    chain.presets.push_back(std::move(preset));
}

void remove_preset(Chain& chain, const std::string& name) {
    const std::size_t index = require_name(strings_of(chain.presets, &Preset::name), name, "preset");
    chain.presets.erase(chain.presets.begin() + static_cast<std::ptrdiff_t>(index));
}

const Preset* preset_named(const Chain& chain, const std::string& name) {
    const auto found = std::ranges::find(chain.presets, name, &Preset::name);
    return found == chain.presets.end() ? nullptr : &*found;
}

const Value* value_in(const Preset& preset, const ParameterAddress& address) {
    const auto found = std::ranges::find(preset.values, address, &PresetValue::first);
    return found == preset.values.end() ? nullptr : &found->second;
}

bool is_in_a_preset(const Chain& chain, const std::string& stage_name) {
    return std::ranges::any_of(chain.presets, [&](const Preset& preset) {
        return std::ranges::any_of(preset.values, [&](const PresetValue& setting) {
            return setting.first.stage_name == stage_name;
        });
    });
}

bool same_preset(const Preset& a, const Preset& b) {
    return a.name == b.name && std::ranges::is_permutation(a.values, b.values);
}

std::vector<Preset> merged_presets(const Chain& base, const Chain& mine, const Chain& theirs,
                                   MergeSide winner, const Chain& result) {
    const auto within_result = [&](const Chain& side, const std::string& name) {
        const Preset* preset = preset_named(side, name);
        return preset != nullptr ? std::optional(preset_within(*preset, result)) : std::nullopt;
    };
    // The order is that of `theirs`, unless only `mine` has changed it.
    const auto names = [](const Chain& side) { return strings_of(side.presets, &Preset::name); };
    Strings order = three_way(names(base), names(mine), names(theirs), MergeSide::Theirs);
    for (const Chain* side : {&theirs, &mine})
        for (const Preset& preset : side->presets)
            if (std::ranges::count(order, preset.name) == 0) order.push_back(preset.name);

    std::vector<Preset> presets;
    for (const std::string& name : order) {
        const auto old = within_result(base, name), own = within_result(mine, name),
                   other = within_result(theirs, name);
        const auto& winning = winner == MergeSide::Mine ? own : other;
        if (old && own && other)
            presets.push_back(merged_values(*old, *own, *other, winner));
        else if (winning && (!old || !same_preset(*winning, *old)))
            presets.push_back(*winning);
        else if (!old && (own || other))
            presets.push_back(own ? *own : *other);
    }
    return presets;
}

}  // namespace cleave
