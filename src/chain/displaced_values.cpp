#include "chain/displaced_values.hpp"

#include <algorithm>

#include "chain/differences.hpp"
#include "chain/preset_edits.hpp"
#include "chain/stage_change.hpp"

namespace cleave {
namespace {

std::optional<Value> nearest_in(const Chain& chain, const ParameterAddress& address, const Value& value) {
    return chain.value_at(address) != nullptr ? nearest_allowed(value, chain.parameter_at(address))
                                              : std::nullopt;
}

}  // namespace

std::optional<Value> DisplacedValues::Entry::value_in_chain(const Chain& chain) const {
    const Preset* own = preset ? preset_named(chain, *preset) : nullptr;
    const Value* value = !preset          ? chain.value_at(address)
                         : own != nullptr ? value_in(*own, address)
                                          : nullptr;
    return value != nullptr ? std::optional(*value) : std::nullopt;
}

void DisplacedValues::note(const Chain& chain, const Chain& saved, const Chain& reloaded, bool takes_file) {
    // If a value has changed by more than its range demands, the code has a new default. That is a conflict
    // for the user to resolve.
    const auto has_new_default = [&](const Entry& entry, const Value& before) {
        return takes_file && nearest_in(reloaded, entry.address, before) != entry.value_in_chain(reloaded);
    };
    std::erase_if(entries_, [&](const Entry& entry) {
        return entry.value_in_chain(chain) != entry.substitute ||
               (entry.substitute && has_new_default(entry, *entry.substitute));
    });
    const auto consider = [&](const Entry& entry, const std::optional<Value>& usual) {
        const auto is_same = [&](const Entry& other) {
            return other.preset == entry.preset && other.address == entry.address;
        };
        const std::optional<Value> in_file = entry.value_in_chain(saved);
        const bool is_chosen = (in_file ? in_file : usual) != entry.wanted,
                   is_displaced =
                       !takes_file || nearest_in(reloaded, entry.address, entry.wanted) != entry.wanted;
        if (is_chosen && is_displaced && !has_new_default(entry, entry.wanted) &&
            std::ranges::none_of(entries_, is_same))
            entries_.push_back(entry);
    };
    for (const StageUse& use : chain.stages)
        for (std::size_t i = 0; i < use.values.size(); ++i) {
            const Parameter& parameter = use.stage->parameters[i];
            consider({std::nullopt, {use.name, parameter.name}, use.values[i]}, parameter.default_value);
        }
    for (const Preset& preset : chain.presets)
        for (const auto& [address, value] : preset.values)
            consider({preset.name, address, value}, std::nullopt);
}

void DisplacedValues::put_into(Chain& chain) const {
    for (const Entry& entry : entries_) {
        const std::optional<Value> value = nearest_in(chain, entry.address, entry.wanted);
        if (!value) continue;
        if (!entry.preset) *chain.value_at(entry.address) = *value;
        for (Preset& preset : chain.presets) {
            if (preset.name != entry.preset) continue;
            const auto known =
                std::ranges::find(preset.values, entry.address, [](const auto& each) { return each.first; });
            if (known != preset.values.end())
                known->second = *value;
            else
                preset.values.emplace_back(entry.address, *value);
        }
    }
}

void DisplacedValues::settle(const Chain& chain, bool takes_file) {
    for (Entry& entry : entries_) entry.substitute = entry.value_in_chain(chain);
    std::erase_if(entries_, [&](const Entry& entry) {
        return stage_named(chain, entry.address.stage_name) == nullptr ||
               (takes_file && entry.substitute == entry.wanted);
    });
}

void DisplacedValues::keep_only_missing() {
    std::erase_if(entries_, [](const Entry& entry) { return entry.substitute.has_value(); });
}

}  // namespace cleave
