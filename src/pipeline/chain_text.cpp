#include "pipeline/chain_text.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <regex>

#include "core/error.hpp"
#include "pipeline/fields.hpp"
#include "pipeline/toml_text.hpp"
#include "pipeline/variants.hpp"

namespace cleave {
namespace {

std::string toml_value(const Parameter& parameter, const Value& value) {
    if (parameter.type == Parameter::Type::Toggle && !is_wired(value))
        return value == Value(parameter.choices[1]) ? "true" : "false";
    if (std::holds_alternative<double>(value)) return to_text(value);
    if (!std::holds_alternative<Numbers>(value)) return toml_string(to_text(value));
    const std::string text = to_text(value);
    const Names rows = names_of(split(text, ";"), [](std::string_view row) {
        return toml_list(names_of(split(row, " "), std::identity{}));
    });
    return parameter.type == Parameter::Type::Weights || rows.size() > 1 ? toml_list(rows) : rows[0];
}

void write_use(TableText& table, const Stage& stage, const PathInChain& path_in_chain) {
    const std::string use = stage.use(stage.is_in_library() ? "" : path_in_chain(stage.path));
    const std::string old = table.find("use") != nullptr ? table.find("use")->value_or("") : "";
    const std::string normal = std::filesystem::path(old).lexically_normal().generic_string();
    const bool is_same = stage.is_in_library() ? lower_case(old) == use
                                               : normal == use || (std::filesystem::path(old).is_absolute() &&
                                                                   normal == stage.use(stage.path));
    if (!is_same) table.set("use", toml_string(use));
}

void write_values(TableText& table, const Step& step, const PathInChain& path_in_chain) {
    for (std::size_t i = 0; i < step.values.size(); ++i) {
        const Parameter& parameter = step.stage->parameters[i];
        const toml::node* old = table.find("params", parameter.name);
        if (parameter.type == Parameter::Type::Cube && step.values[i] != parameter.fallback) {
            const std::string path = to_text(step.values[i]), named = path_in_chain(path);
            const std::string was =
                old != nullptr ? std::filesystem::path(value_text(*old)).lexically_normal().generic_string()
                               : "";
            if (was != path && was != named) table.set("params", parameter.name, toml_string(named));
        } else if ((old != nullptr ? parameter.parse(value_text(*old)) : parameter.fallback) !=
                   step.values[i])
            table.set("params", parameter.name, toml_value(parameter, step.values[i]));
    }
}

/// A kernel may have lost a parameter, or narrowed its range, since the table was written.
void drop_stale_values(TableText& table, const Stage& stage) {
    const toml::node* params = table.find("params");
    if (params == nullptr) return;
    const Names names = names_of(stage.parameters, &Parameter::name);
    for (const auto& [key, node] : *params->as_table()) {
        try {
            stage.parameters[require_name(names, key.str(), "parameter")].parse(value_text(node));
        } catch (const Error&) {
            table.erase("params", std::string(key.str()));
            return drop_stale_values(table, stage);
        }
    }
}

std::string step_text(const Step& step, const std::string& previous, const PathInChain& path_in_chain) {
    TableText table(step.text.empty() ? "[[stage]]\n" : step.text);
    if (step.name != step.stage->name && table.find("name") == nullptr)
        table.set("name", toml_string(step.name));
    drop_stale_values(table, *step.stage);
    write_use(table, *step.stage, path_in_chain);
    write_values(table, step, path_in_chain);
    const toml::node* inputs = table.find("inputs");
    if ((inputs != nullptr ? texts_of(*inputs, "inputs") : make_step(step.stage, previous).inputs) !=
        step.inputs)
        table.set("inputs", toml_strings(step.inputs));
    if (step.bypassed)
        table.set("bypass", "true");
    else if (table.find("bypass") != nullptr && table.find("bypass")->value_or(false))
        table.erase("bypass");
    return table.text();
}

/// A preset takes what it does not name from the chain's values. Where those change, it must name the old.
std::string preset_text(const Chain& chain, const std::string& original) {
    TableText table(original);
    const auto preset =
        std::ranges::find(chain.presets, table.find("name")->value_or(std::string()), &Preset::name);
    if (preset == chain.presets.end()) return original;
    Names named;
    if (const toml::node* params = table.find("params"))
        for (const auto& entry : entries_of(*params, "params")) named.push_back(entry.first);
    for (const auto& [address, value] : preset->values) {
        const std::string name = address.step + '.' + address.parameter;
        const Value* own = chain.value_at(address);
        if (own != nullptr && *own != value && !find_name(named, name) &&
            !find_name(named, address.parameter))
            table.set("params", toml_string(name), toml_value(chain.parameter_at(address), value));
    }
    return table.text();
}

struct Parts {
    std::string head;
    std::vector<TomlText::Part> stages, variants, others;
};

Parts parts_of(std::string text) {
    std::erase(text, '\r');
    if (text.empty()) text = "format = 1\n";
    if (!text.ends_with('\n')) text += '\n';
    const TomlText file = cut_at_tables(text);
    Parts parts{file.head};
    for (const TomlText::Part& part : file.parts)
        (part.array == "stage"     ? parts.stages
         : part.array == "variant" ? parts.variants
                                   : parts.others)
            .push_back(part);
    return parts;
}

}  // namespace

Chain with_texts(Chain chain, const std::string& original) {
    const Parts parts = parts_of(original);
    for (std::size_t i = 0; i < parts.stages.size(); ++i) chain.steps.at(i).text = parts.stages[i].text;
    return chain;
}

std::string chain_text(const Chain& chain, const std::string& original, const PathInChain& path_in_chain) {
    const bool has_returns = original.find("\r\n") != std::string::npos;
    const auto [head, stages, variants, others] = parts_of(original);

    std::string text = head, previous = input_name(0);
    for (std::size_t i = 0; i < std::max(chain.steps.size(), stages.size()); ++i) {
        // What stands after the last stage stays after the last.
        const bool is_last = i + 1 == std::max(chain.steps.size(), stages.size());
        const std::string after = stages.empty()          ? ""
                                  : is_last               ? stages.back().after
                                  : i + 1 < stages.size() ? stages[i].after
                                                          : "\n";
        if (i >= chain.steps.size()) {
            if (!trimmed(after).empty()) text += after.substr(text.ends_with("\n\n") ? 1 : 0);
            continue;
        }
        const Step& step = chain.steps[i];
        text += (stages.empty() ? "\n" : "") + step_text(step, previous, path_in_chain) + after;
        previous = step.name;
    }
    for (const Variant& variant : chain.variants) {
        const auto is_its = [&](const TomlText::Part& part) {
            return TableText(part.text).find("name")->value_or(std::string()) == variant.name;
        };
        const auto part = std::ranges::find_if(variants, is_its);
        if (part != variants.end())
            text += variant_text(variant, part->text) + part->after;
        else if (chain.variants.size() > 1 || !variant.runs_like(automatic_variant()))
            text +=
                variant_text(variant, fmt::format("\n[[variant]]\nname = {}\n", toml_string(variant.name)));
    }
    for (const TomlText::Part& part : others)
        text += (text.ends_with("\n\n") ? "" : "\n") +
                (part.array == "preset" ? preset_text(chain, part.text) : part.text) + part.after;
    while (text.ends_with("\n\n") && !original.ends_with("\n\n")) text.pop_back();
    return has_returns ? std::regex_replace(text, std::regex("\n"), "\r\n") : text;
}

}  // namespace cleave
