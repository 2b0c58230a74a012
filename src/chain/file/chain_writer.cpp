#include "chain/file/chain_writer.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <string_view>
#include <variant>
#include <vector>

#include "chain/file/toml_array.hpp"
#include "chain/preset_edits.hpp"
#include "chain/variants.hpp"
#include "core/error.hpp"
#include "language/toml/toml_fields.hpp"

namespace cleave {
namespace {

std::string toml_value(const Parameter& parameter, const Value& value) {
    if (parameter.type == Parameter::Type::Toggle && !is_wired(value))
        return value == Value(parameter.choices[1]) ? "true" : "false";
    if (std::holds_alternative<double>(value)) return to_text(value);
    if (!std::holds_alternative<NumberList>(value)) return toml_string(to_text(value));
    const std::string text = to_text(value);
    const Strings rows = strings_of(split(text, ";"), [](std::string_view row) {
        return toml_list(strings_of(split(row, " "), std::identity{}));
    });
    return parameter.type == Parameter::Type::Weights || rows.size() > 1 ? toml_list(rows) : rows[0];
}

std::string text_under(const TableText& table, const std::string& key) {
    return table.find(key) != nullptr ? table.find(key)->value_or("") : "";
}

void write_use(TableText& table, const Stage& stage, const PathInChain& path_in_chain) {
    const std::string old = text_under(table, "use");
    const std::string file = stage.function.empty() ? old : old.substr(0, old.rfind(':'));
    const std::string reference =
        stage.reference(stage.is_used_by_name() ? "" : path_in_chain(stage.path, file));
    if (reference != (stage.is_used_by_name() ? lower_case(old) : old))
        table.set("use", toml_string(reference));
}

/// Returns the value that the table gives that parameter, or null if it gives none.
const toml::node* written_value(const TableText& table, const Stage& stage, std::size_t index) {
    const toml::node* params = table.find("params");
    if (params == nullptr) return nullptr;
    for (const auto& [key, node] : entries_of(*params, "params"))
        if (stage.find_parameter(key) == index) return node;
    return nullptr;
}

void write_values(TableText& table, const StageUse& use, const PathInChain& path_in_chain) {
    for (std::size_t i = 0; i < use.values.size(); ++i) {
        const Parameter& parameter = use.stage->parameters[i];
        const toml::node* old = written_value(table, *use.stage, i);
        if (old == nullptr && use.values[i] == parameter.default_value) continue;
        const std::string written = old != nullptr ? value_text(*old) : "";
        Value value = use.values[i];
        if (parameter.type == Parameter::Type::Cube && to_text(value) != "none") {
            value = path_in_chain(to_text(value), written);
            if (to_text(value) == written) continue;
        } else if (old != nullptr && parameter.parse(written) == value) {
            continue;
        }
        if (old != nullptr)
            table.file().replace(*old, toml_value(parameter, value));
        else
            table.add("params", parameter.name, toml_value(parameter, value));
    }
}

/// Removes values that are no longer valid. The kernel may have lost a parameter, or narrowed its range,
/// since the table was written.
void drop_stale_values(TableText& table, const Stage& stage) {
    const toml::node* params = table.find("params");
    if (params == nullptr) return;
    for (const auto& [key, node] : entries_of(*params, "params")) {
        try {
            stage.parameters[stage.parameter_index(key)].parse(value_text(*node));
        } catch (const Error&) {
            table.file().erase(*node);
            return drop_stale_values(table, stage);
        }
    }
}

/// Returns the inputs that the stage would have if the table were read as it is now, after the `earlier`
/// stages.
Strings written_inputs(const TableText& table, const StageUse& use, std::span<const StageUse> earlier) {
    const toml::node* inputs = table.find("inputs");
    if (inputs == nullptr)
        return make_stage_use(use.stage, earlier.empty() ? input_name(0) : earlier.back().name).inputs;
    return strings_of(texts_of(*inputs, "inputs"), [&](const std::string& typed) {
        try {
            return find_source(earlier, typed).text();
        } catch (const Error&) {
            return typed;  // what it named has been removed or moved
        }
    });
}

void write_stage_use(TableText table, const StageUse& use, std::span<const StageUse> earlier,
                     const PathInChain& path_in_chain) {
    if (use.name != (table.find("name") != nullptr ? text_under(table, "name") : use.stage->name))
        table.set("name", toml_string(use.name));
    drop_stale_values(table, *use.stage);
    write_use(table, *use.stage, path_in_chain);
    write_values(table, use, path_in_chain);
    if (written_inputs(table, use, earlier) != use.input_texts())
        table.set("inputs", toml_strings(use.input_texts()));
    if (use.bypassed != (table.find("bypass") != nullptr && table.find("bypass")->value_or(false)))
        use.bypassed ? table.set("bypass", "true") : table.erase("bypass");
}

void write_variants(TomlText& file, const std::vector<Variant>& variants) {
    const Strings old = table_texts(file, "variant");
    Strings names, texts;
    for (std::size_t i = 0; i < old.size(); ++i) names.push_back(text_under({file, "variant", i}, "name"));
    for (const Variant& variant : variants) {
        const auto found = std::ranges::find(names, variant.name);
        texts.push_back(found != names.end() ? old[found - names.begin()] : "");
    }
    if (texts == Strings{""} && variants[0].runs_like(automatic_variant())) texts.clear();
    arrange_tables(file, "variant", texts);
    for (std::size_t i = 0; i < texts.size(); ++i) write_variant({file, "variant", i}, variants[i]);
}

std::string key_in_preset(const ParameterAddress& address) {
    return address.stage_name + '.' + address.parameter;
}

std::string preset_value(const Chain& chain, const ParameterAddress& address, const Value& value,
                         const PathInChain& path_in_chain) {
    const Parameter& parameter = chain.parameter_at(address);
    const bool is_file = parameter.type == Parameter::Type::Cube && to_text(value) != "none";
    return toml_value(parameter, is_file ? Value(path_in_chain(to_text(value), "")) : value);
}

/// Returns a new table for a preset, with a line for each value.
std::string preset_text(const Preset& preset, const Chain& chain, const PathInChain& path_in_chain) {
    std::string text = fmt::format("[[preset]]\nname = {}\n", toml_string(preset.name));
    if (!preset.about.empty()) text += fmt::format("about = {}\n", toml_string(preset.about));
    text += "[preset.params]\n";
    for (const auto& [address, value] : preset.values)
        if (chain.value_at(address) != nullptr)
            text += fmt::format("{} = {}\n", toml_key(key_in_preset(address)),
                                preset_value(chain, address, value, path_in_chain));
    return text;
}

/// Updates a preset's table. A preset takes any value that it does not list from the chain, so when the
/// chain's value changes, the old value must be added to the preset.
void write_preset(TableText table, const Preset& preset, const Chain& chain,
                  const PathInChain& path_in_chain) {
    const auto entries = [&] {
        const toml::node* params = table.find("params");
        return params != nullptr ? entries_of(*params, "params") : decltype(entries_of(*params, "")){};
    };
    std::vector<ParameterAddress> listed;
    Strings dropped;
    bool is_retaken = false;
    // Every edit invalidates the nodes, so the entries are fetched again after each.
    for (auto all = entries(); listed.size() < all.size();) {
        const auto [key, node] = all[listed.size()];
        try {
            const ParameterAddress address = chain.address_of(key);
            const Parameter& parameter = chain.parameter_at(address);
            const Value written = parameter.parse(value_text(*node));
            const Value* value = value_in(preset, address);
            if (value == nullptr) throw Error("the preset no longer sets {}", key);
            const bool is_same =
                *value == written || (parameter.type == Parameter::Type::Cube &&
                                      path_in_chain(to_text(*value), value_text(*node)) == value_text(*node));
            listed.push_back(address);
            if (is_same) continue;
            table.file().replace(*node, preset_value(chain, address, *value, path_in_chain));
            is_retaken = true;
        } catch (const Error&) {
            // The stage or the parameter is gone, or a name without a stage now fits several stages.
            dropped.push_back(key);
            table.file().erase(*node);
        }
        all = entries();
    }
    for (const auto& [address, value] : preset.values) {
        const Value* own = chain.value_at(address);
        if (own != nullptr && std::ranges::count(listed, address) == 0 &&
            (*own != value || is_retaken || find_name(dropped, address.parameter)))
            table.add("params", key_in_preset(address), preset_value(chain, address, value, path_in_chain));
    }
}

void write_presets(TomlText& file, const Chain& chain, const PathInChain& path_in_chain) {
    const Strings old = table_texts(file, "preset");
    Strings names;
    for (std::size_t i = 0; i < old.size(); ++i) names.push_back(text_under({file, "preset", i}, "name"));
    arrange_tables(file, "preset", strings_of(chain.presets, [&](const Preset& preset) {
                       const auto found = std::ranges::find(names, preset.name);
                       return found != names.end() ? old[found - names.begin()]
                                                   : preset_text(preset, chain, path_in_chain);
                   }));
    for (std::size_t i = 0; i < chain.presets.size(); ++i)
        write_preset({file, "preset", i}, chain.presets[i], chain, path_in_chain);
}

}  // namespace

Chain with_texts(Chain chain, const std::string& original) {
    const Strings texts = table_texts(TomlText(original), "stage");
    for (std::size_t i = 0; i < texts.size(); ++i) chain.stages.at(i).text = texts[i];
    return chain;
}

std::string chain_text(const Chain& chain, const std::string& original, const PathInChain& path_in_chain) {
    TomlText file(original.empty() ? "format = 1\n" : original);
    arrange_tables(file, "stage", strings_of(chain.stages, &StageUse::text));
    for (std::size_t i = 0; i < chain.stages.size(); ++i)
        write_stage_use({file, "stage", i}, chain.stages[i], std::span(chain.stages).first(i), path_in_chain);
    write_variants(file, chain.variants);
    write_presets(file, chain, path_in_chain);
    return file.text();
}

}  // namespace cleave
