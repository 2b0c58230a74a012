#include "chain/file/chain_reader.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <span>

#include "chain/file/presets.hpp"
#include "chain/file/probes.hpp"
#include "chain/nested_chain.hpp"
#include "chain/variants.hpp"
#include "core/error.hpp"
#include "language/launch_settings.hpp"
#include "language/toml/toml_fields.hpp"

namespace cleave {
namespace {

void read_params(StageUse& use, const toml::node& params, Strings* stale) {
    if (!params.is_table()) fail_at(params, "'params' takes a table, as { radius = 2 }");
    for (const auto& [key, node] : entries_of(params, "params")) {
        try {
            const std::size_t index = use.stage->parameter_index(key);
            use.values[index] = use.stage->parameters[index].parse(value_text(*node), *node->source().path);
        } catch (const Error& error) {
            if (stale == nullptr || use.stage->is_built_in()) fail_at(*node, error.what());
            stale->push_back(fmt::format("{}.{} = {}", use.name, key, value_text(*node)));
        }
    }
}

void read_inputs(StageUse& use, const toml::node& node, const Chain& chain) {
    const Strings texts = texts_of(node, "inputs");
    const std::size_t least = use.stage->required_inputs(), most = use.stage->inputs.size();
    if (texts.size() < least || texts.size() > most)
        fail_at(node, fmt::format("'{}' takes {}{} input(s), not {}", use.name, least,
                                  least == most ? "" : fmt::format(" to {}", most), texts.size()));
    use.inputs.clear();
    for (const std::string& text : texts) {
        if (text.starts_with(use.name + "[-"))
            fail_at(
                node,
                fmt::format("'{}' cannot read its own earlier frames; for that, make it a state with 'next'",
                            use.name));
        use.connect(use.inputs.size(), with_location(node, [&] { return find_source(chain.stages, text); }));
    }
}

void read_picture_settings(const TomlFields& fields, StageUse& use) {
    if (const toml::node* storage = fields.find("storage")) use.pictures.storage = read_storage(*storage);
    const toml::node* edges = fields.find("edges");
    if (edges == nullptr) return;
    if (std::ranges::all_of(use.stage->passes, &Pass::is_plain))
        fail_at(*edges, "'edges' is for pixel stages; a plain kernel minds its own edges");
    if (use.stage->chain && edges->is_table()) fail_at(*edges, "a chain takes one rule for all its edges");
    read_edges(*edges, use.stage->inputs, use.pictures);
}

/// Throws if a chain that is used as a stage has a key that only a single kernel can follow.
void refuse_kernel_keys(const TomlFields& fields) {
    for (const std::string_view key : {"work_size", "work_offset", "group_size", "buffers", "clear", "slices",
                                       "in_place", "planes", "host"})
        if (const toml::node* value = fields.find(key))
            fail_at(
                *value,
                fmt::format("'{}' is for a kernel, so it belongs in the chain that this stage uses", key));
    if (fields.find("next") != nullptr && fields.find("stands_in_for") != nullptr)
        fail_at(fields.require("stands_in_for"), "a chain cannot both be a state and stand in for an input");
}

SimulationRole read_simulation_role(const TomlFields& fields, const StageUse& use) {
    SimulationRole role{fields.text("next").value_or("")};
    if (const auto restart = fields.choice("restart", {"resize", "change"})) {
        if (role.next.empty()) fail_at(fields.require("restart"), "'restart' is for a stage with 'next'");
        role.restart = *restart == 0 ? Restart::OnResize : Restart::OnChange;
    }
    role.repeat = fields.expression("repeat");
    if (role.repeat && use.inputs.empty())
        fail_at(fields.require("repeat"), "'repeat' is for a stage that has an input");
    if (const auto until = fields.text("until")) {
        if (!role.repeat)
            fail_at(fields.require("until"), "'until' needs 'repeat', which gives the most turns to take");
        role.until = with_location(fields.require("until"), [&] {
            return find_result({&use, 1}, use.name + '/' + *until, "result").result;
        });
        if (role.until.empty())
            fail_at(fields.require("until"), "'until' takes another result than the one that is repeated");
    }
    if (const toml::node* work = fields.find("work"))
        for (const auto& [unit, amount] : entries_of(*work, "work"))
            role.work[unit] = expression_of(*amount, unit);
    return role;
}

std::string read_host(const TomlFields& fields, const StageUse& use) {
    const auto host = fields.text("host");
    if (!host) return {};
    const Pass& pass = use.stage->last();
    if (use.stage->passes.size() > 1 || !pass.is_plain() || !pass.output->is_float_buffer() ||
        !std::ranges::all_of(pass.input_forms, &PictureForm::is_float_buffer))
        fail_at(fields.require("host"), "'host' is for a single plain kernel on buffers of float or float4");
    if (use.role.repeat ||
        use.launch_settings.in_place.value_or(pass.launch_settings.in_place.value_or(false)))
        fail_at(fields.require("host"), "a stage on the host can neither repeat nor work in place");
    return *host;
}

/// Resolves a stage's `next` key. The key names a later stage, so all the stages must have been read.
void resolve_next(Chain& chain, std::size_t index, const toml::table& table) {
    std::string& next = chain.stages[index].role.next;
    if (next.empty()) return;
    const PictureSource source = with_location(
        table, [&] { return find_result(std::span(chain.stages).subspan(index), next, "later stage"); });
    next = source.stage;
    chain.stages[index].role.next_result = source.result;
}

std::optional<double> read_step_rate(const TomlFields& fields) {
    const toml::node* rate = fields.find("rate");
    if (rate == nullptr || !rate->is_string()) return fields.number("rate", {0.01, 1000});
    fields.choice("rate", {"frame"});
    return 0;
}

StageUse read_stage_use(const toml::table& table, const Chain& chain, const FindStage& find_stage,
                        Strings* stale) {
    const TomlFields fields(
        table,
        {"name",       "use",     "params", "inputs",      "size",  "stands_in_for", "bypass", "work_size",
         "group_size", "buffers", "clear",  "slices",      "next",  "restart",       "repeat", "work",
         "in_place",   "host",    "planes", "work_offset", "edges", "storage",       "until"});
    const toml::node& reference = fields.require("use");
    const std::string stage = *fields.text("use");
    StageUse use = make_stage_use(with_location(reference, [&] { return find_stage(stage); }),
                                  chain.stages.empty() ? input_name(0) : chain.stages.back().name);

    use.name = fields.text("name").value_or(use.name);
    const toml::node& name = fields.find("name") != nullptr ? fields.require("name") : reference;
    if (use.name.empty() || use.name.find('=') != std::string::npos || input_index(use.name))
        fail_at(name, fmt::format("a stage cannot be called '{}'; give it another 'name'", use.name));
    if (std::ranges::count(chain.stages, use.name, &StageUse::name) > 0)
        fail_at(name, fmt::format("two stages are called '{}'; give this one its own 'name'", use.name));

    if (const toml::node* params = fields.find("params")) read_params(use, *params, stale);
    if (const toml::node* inputs = fields.find("inputs")) read_inputs(use, *inputs, chain);
    if (auto size = fields.pair("size")) use.size = std::move(size);
    if (use.stage->chain) refuse_kernel_keys(fields);
    read_picture_settings(fields, use);
    read_launch_settings(fields, use.stage->last(), use.launch_settings);
    use.role = read_simulation_role(fields, use);
    use.host = read_host(fields, use);
    if (const toml::node* bypass = fields.find("bypass")) {
        use.bypassed = bypass->value_or(false);
        if (!bypass->is_boolean() || (use.bypassed && use.inputs.empty()))
            fail_at(*bypass, "'bypass' takes true or false, on a stage that has an input");
    }
    if (const auto input = fields.text("stands_in_for")) {
        if (!input_index(*input) || chain.inputs_needed() > 0 || !use.inputs.empty())
            fail_at(
                fields.require("stands_in_for"),
                R"('stands_in_for' takes "input", "input2", …, on a stage that has no inputs and comes before any is read)");
        use.stands_in_for = *input;
    }
    return use;
}

/// Takes the rate and the kind of input from the chains that this one uses, unless it states its own.
void inherit_settings(Chain& chain, const TomlFields& fields) {
    for (const StageUse& use : chain.stages) {
        if (!use.stage->chain) continue;
        if (!chain.step_rate) chain.step_rate = use.stage->chain->step_rate;
        const bool reads_input =
            use.inputs.empty() ? &use == chain.stages.data() : use.inputs[0] == input_name(0);
        if (fields.find("input") == nullptr && reads_input &&
            use.stage->chain->input_kind == InputKind::Series)
            chain.input_kind = InputKind::Series;
    }
}

std::optional<Size> read_sample(const TomlFields& fields) {
    const auto sides = fields.pair("sample");
    if (!sides) return std::nullopt;
    const Size size{(*sides)[0].evaluate({}), (*sides)[1].evaluate({})};
    with_location(fields.require("sample"), [&] { require_within_limits(size, "the sample"); });
    return size;
}

}  // namespace

Chain parse_chain(std::string_view text, const std::string& path, const FindStage& find_stage,
                  const ExtraKeys& extra_keys, Strings* stale) {
    const toml::table root = parse_toml(text, path);
    check_format(root, true);
    if (const toml::node* play = root.get("play"))
        fail_at(*play, "this is a playlist; show it with --playlist");
    Strings keys{"format", "about",  "input",    "stage",  "variant",
                 "rate",   "preset", "governor", "sample", "probe"};
    keys.insert(keys.end(), extra_keys.names.begin(), extra_keys.names.end());
    const TomlFields fields(root, keys);

    Chain chain{std::filesystem::path(path).stem().string(), fields.text("about").value_or("")};
    chain.input_kind = static_cast<InputKind>(fields.choice("input", {"any", "grid", "series"}).value_or(0));

    for (const std::string_view key : {"stage", "variant", "preset", "probe"})
        if (const auto tables = fields.tables(key); tables.size() > max_chain_length)
            fail_at(*tables[max_chain_length],
                    fmt::format("a chain may have at most {} {}s", max_chain_length, key));
    const auto stages = fields.tables("stage");
    if (stages.empty()) fail_at(root, "a chain needs at least one [[stage]]");
    std::size_t length = 0;
    for (const toml::table* table : stages) {
        length += stage_count(chain.stages.emplace_back(read_stage_use(*table, chain, find_stage, stale)));
        if (length > max_chain_length)
            fail_at(*table,
                    fmt::format("a chain may have at most {} stages, with those of the chains that it uses",
                                max_chain_length));
    }
    if (!chain.stages.back().stands_in_for.empty())
        fail_at(*stages.back(), "the last stage cannot stand in for an input");
    for (std::size_t i = 0; i < stages.size(); ++i) resolve_next(chain, i, *stages[i]);
    chain.step_rate = read_step_rate(fields);
    inherit_settings(chain, fields);
    chain.presets = read_presets(fields.tables("preset"), chain, stale != nullptr);
    if (const toml::node* governor = fields.find("governor"))
        chain.quality_bounds = read_quality_bounds(*governor, chain);
    chain.sample = read_sample(fields);
    chain.probes = read_probes(fields.tables("probe"), chain);
    extra_keys.read(fields, chain);

    for (const toml::table* table : fields.tables("variant"))
        chain.variants.push_back(read_variant(*table, chain));
    if (chain.variants.empty()) chain.variants.push_back(automatic_variant());
    return chain;
}

}  // namespace cleave
