#include "chain/file/presets.hpp"

#include <algorithm>
#include <string>
#include <utility>
#include <variant>

#include "core/error.hpp"

namespace cleave {
namespace {

using Setting = std::pair<ParameterAddress, Value>;

Preset read_preset(const toml::table& table, const Chain& chain, bool skips_invalid) {
    const TomlFields fields(table, {"name", "about", "params"});
    fields.require("name");
    Preset preset{*fields.text("name"), fields.text("about").value_or("")};
    const toml::node* params = fields.find("params");
    if (params == nullptr) return preset;
    for (const auto& [name, node] : entries_of(*params, "params")) {
        try {
            const ParameterAddress address = chain.address_of(name);
            preset.values.emplace_back(
                address, chain.parameter_at(address).parse(value_text(*node), *node->source().path));
        } catch (const Error& error) {
            if (!skips_invalid) fail_at(*node, error.what());
        }
    }
    return preset;
}

QualityBounds::GovernedParameter read_governed_parameter(const std::string& name, const toml::node& node,
                                                         const Chain& chain) {
    const ParameterAddress address = chain.address_of(name);
    const Parameter& parameter = chain.parameter_at(address);
    const toml::array* ends = node.as_array();
    const double* usual = std::get_if<double>(chain.value_at(address));
    if (ends == nullptr || ends->size() != 2 || !(*ends)[0].is_number() || !(*ends)[1].is_number() ||
        parameter.type != Parameter::Type::Number)
        throw Error("the governor takes [least work, most work], for a parameter that is one number");
    const auto end = [&](std::size_t i) { return std::get<double>(parameter.parse(value_text((*ends)[i]))); };
    if (end(0) <= 0 || end(1) <= 0) throw Error("the governor's bounds for {} must be above 0", name);
    // A value outside the bounds was chosen by the user, so the chain keeps it. Only `usual` is clamped.
    const auto [low, high] = std::minmax({end(0), end(1)});
    return {address, end(0), std::clamp(usual != nullptr ? *usual : low, low, high), end(1)};
}

}  // namespace

std::vector<Preset> read_presets(const std::vector<const toml::table*>& tables, const Chain& chain,
                                 bool skips_invalid) {
    std::vector<Preset> presets;
    std::vector<ParameterAddress> set_by_any;
    for (const toml::table* table : tables) {
        const Preset preset = read_preset(*table, chain, skips_invalid);
        if (preset.name.empty() || std::ranges::count(presets, preset.name, &Preset::name) > 0)
            fail_at(*table, "each preset needs a name of its own");
        presets.push_back(preset);
        for (const Setting& setting : preset.values)
            if (std::ranges::count(set_by_any, setting.first) == 0) set_by_any.push_back(setting.first);
    }
    for (Preset& preset : presets)
        for (const ParameterAddress& address : set_by_any)
            if (std::ranges::count(preset.values, address, &Setting::first) == 0)
                preset.values.emplace_back(address, *chain.value_at(address));
    return presets;
}

QualityBounds read_quality_bounds(const toml::node& governor, const Chain& chain) {
    if (!governor.is_table()) fail_at(governor, "begin the governor's bounds with [governor]");
    const TomlFields fields(*governor.as_table(), {"resolution", "params"});
    QualityBounds quality_bounds{fields.number("resolution", {0.1, 1}).value_or(1)};
    if (const toml::node* params = fields.find("params"))
        for (const auto& entry : entries_of(*params, "params"))
            quality_bounds.parameters.push_back(with_location(
                *entry.second, [&] { return read_governed_parameter(entry.first, *entry.second, chain); }));
    return quality_bounds;
}

}  // namespace cleave
