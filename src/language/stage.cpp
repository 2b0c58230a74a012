#include "language/stage.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <iterator>

#include "core/error.hpp"
#include "language/launch_settings.hpp"
#include "language/opencl_c/tokens.hpp"
#include "language/toml/toml_fields.hpp"

namespace cleave {
namespace {

using Functions = std::vector<Function>;

/// Returns whether `reader` uses the result of `earlier`, which it does by naming an input picture after it.
bool reads(const Function& reader, const Function& earlier) {
    const auto argument = std::ranges::find(reader.arguments, earlier.name, &FunctionArgument::name);
    return earlier.offset < reader.offset && argument != reader.arguments.end() &&
           (argument->has("Image") || argument->points_to_const() ||
            (argument->has("image2d_t") && !argument->has("write_only")));
}

/// Returns the kernels that an `on_cpu` key names. They replace other kernels, and are not stages themselves.
Strings cpu_kernel_names(const toml::table& directives) {
    Strings cpu_kernels;
    for (const auto& [key, node] : directives) {
        if (node.is_table())
            std::ranges::copy(cpu_kernel_names(*node.as_table()), std::back_inserter(cpu_kernels));
        if (lower_case(key.str()) == "on_cpu") cpu_kernels.push_back(node.value_or(std::string()));
    }
    return cpu_kernels;
}

/// Returns the index of the function called `wanted`. If that is empty, it picks the one function whose
/// result no other function reads.
std::size_t find_entry(const Functions& functions, std::string_view wanted, const Strings& cpu_kernels,
                       const std::string& path) {
    if (functions.empty())
        throw Error(SourceLocation{path, 1},
                    "there is no `kernel` or `stage` function here; `cleave new` writes one to start from");
    const Strings names = strings_of(functions, &Function::name);
    if (!wanted.empty()) {
        if (const auto index = find_name(names, wanted)) return *index;
        throw Error("{}: {}", path, unknown_name("stage", wanted, names));
    }
    Strings unread;
    for (const Function& function : functions)
        if (!find_name(cpu_kernels, function.name) &&
            std::ranges::none_of(functions, [&](const Function& other) { return reads(other, function); }))
            unread.push_back(function.name);
    if (unread.size() > 1)
        throw Error("{0} holds {1}; name one, as {0}:{2}", path, fmt::join(unread, ", "), unread[0]);
    return unread.empty() ? functions.size() - 1 : *find_name(names, unread[0]);
}

/// Returns the entry function and every function whose result it needs, in the file's order.
Functions needed_by(const Functions& functions, std::size_t entry) {
    constexpr std::size_t max_passes = 64;
    Functions needed{functions[entry]};
    for (std::size_t i = entry; i-- > 0 && needed.size() <= max_passes;)
        if (std::ranges::any_of(needed, [&](const Function& reader) { return reads(reader, functions[i]); }))
            needed.insert(needed.begin(), functions[i]);
    if (needed.size() > max_passes)
        throw Error(functions[entry].origin, "a stage may have at most {} passes", max_passes);
    return needed;
}

/// Returns the source with the other stage functions blanked out. Another pixel function may not build with
/// this one's types, and cannot build at all beside a plain kernel.
std::string source_for(const Function& kept, const Functions& functions, std::string source) {
    for (const Function& other : functions) {
        if (other.offset == kept.offset || (other.has("kernel") && kept.has("kernel"))) continue;
        for (std::size_t i = other.offset; i < other.end; ++i)
            if (source[i] != '\n') source[i] = ' ';
    }
    return source;
}

/// Returns whether a plain kernel may depend on its work-groups. The kernel could use any helper or macro in
/// the file, so the search skips only the other kernels and stage functions.
bool depends_on_work_groups(const Function& kernel, const Functions& functions, std::string_view source) {
    if (!kernel.has("kernel")) return false;
    const auto is_in_other = [&](const Token& token) {
        const auto offset = static_cast<std::size_t>(token.text.data() - source.data());
        return std::ranges::any_of(functions, [&](const Function& other) {
            return other.offset != kernel.offset && other.offset <= offset && offset < other.end;
        });
    };
    const auto queries_groups = [&](const Token& token) {
        constexpr std::array words{"get_local_",        "get_group_id", "get_num_groups", "get_global_size",
                                   "get_global_offset", "sub_group_",   "work_group_"};
        return token.kind == Token::Name &&
               std::ranges::any_of(
                   words, [&](const char* word) { return token.text.find(word) != std::string::npos; }) &&
               !is_in_other(token);
    };
    return !kernel.group_size.empty() || std::ranges::any_of(tokenize(source), queries_groups);
}

void read_range(Pass& pass, const toml::node& node) {
    const toml::array* ends = node.as_array();
    if (node.value<std::string>() == "input" && !pass.inputs.empty())
        pass.keeps_range = true;
    else if (ends != nullptr && ends->size() == 2 && (*ends)[0].is_number() && (*ends)[1].is_number())
        pass.range = Range{(*ends)[0].value_or(0.0), (*ends)[1].value_or(0.0)};
    else
        fail_at(node, R"('range' takes [least, most], or "input" in a stage that has one)");
}

Strings pass_keys() {
    return {"size",    "reach", "range",  "depth",  "work_size", "group_size",
            "buffers", "clear", "slices", "on_cpu", "in_place"};
}

void read_directives(Pass& pass, const TomlFields& fields) {
    if (auto size = fields.pair("size")) pass.size = std::move(size);
    if (auto reach = fields.expression("reach")) pass.reach = std::move(reach);
    if (fields.choice("depth", {"input"})) pass.keeps_depth = !pass.inputs.empty() && !pass.is_plain();
    read_launch_settings(fields, pass, pass.launch_settings);
    if (const toml::node* range = fields.find("range")) read_range(pass, *range);
}

/// Reads the kernel that `on_cpu` names. That kernel's keys are in a table with its own name, and it inherits
/// only `clear` and the sizes of `buffers` from the kernel that it replaces.
void read_cpu_kernel(Pass& pass, const TomlFields& own, const TomlFields& file, const Functions& functions,
                     const Strings& tables) {
    const auto index = own.choice("on_cpu", strings_of(functions, &Function::name));
    if (!index) return;
    Pass cpu_kernel = pass_of(functions[*index], tables);
    const auto type_of = [](const Parameter& p) { return std::pair(p.scalar.name, p.components); };
    if (!pass.is_plain() || cpu_kernel.output != pass.output || cpu_kernel.input_forms != pass.input_forms ||
        cpu_kernel.bindings != pass.bindings ||
        !std::ranges::equal(cpu_kernel.parameters, pass.parameters, {}, type_of, type_of))
        fail_at(own.require("on_cpu"),
                fmt::format("'{}' and '{}' must be plain kernels with the same arguments", pass.name,
                            cpu_kernel.name));
    cpu_kernel.depends_on_work_groups = true;  // it is written for one particular work-group size
    if (const toml::node* keys = file.find(cpu_kernel.name); keys != nullptr && keys->is_table())
        read_directives(cpu_kernel, TomlFields(*keys->as_table(), pass_keys()));
    pass.on_cpu = std::make_shared<const Pass>(std::move(cpu_kernel));
}

/// Passes share any parameter that has the same name. Only the first declaration's comment counts.
void share_parameters(Pass& pass, Stage& stage) {
    for (Parameter& parameter : pass.parameters) {
        const auto first = std::ranges::find(stage.parameters, parameter.name, &Parameter::name);
        if (first == stage.parameters.end())
            stage.parameters.push_back(parameter);
        else if (first->scalar.name == parameter.scalar.name && first->components == parameter.components)
            parameter = *first;
        else
            throw Error(pass.origin, "'{}' has another type in an earlier pass", parameter.name);
    }
}

void add_inputs(const Pass& pass, Stage& stage) {
    for (const std::string& input : pass.inputs)
        if (std::ranges::count(stage.passes, input, &Pass::name) + std::ranges::count(stage.inputs, input) ==
            0)
            stage.inputs.push_back(input);
}

void read_units(Stage& stage, const TomlFields& fields) {
    // If the file has a function named like one of these keys, a table under that key belongs to the
    // function.
    const auto has = [&](std::string_view key) {
        return fields.find(key) != nullptr && !fields.find(key)->is_table();
    };
    if (const auto index =
            has("units") ? fields.choice("units", {"input", "difference", "none"}) : std::nullopt)
        stage.result_units = static_cast<Stage::ResultUnits>(*index + 1);
    if (!has("needs_true_values")) return;
    const Strings known = strings_of(stage.parameters, &Parameter::name);
    if (const auto index = fields.choice("needs_true_values", known)) stage.needs_true_values = known[*index];
}

}  // namespace

Stage load_stage(const std::string& path, std::string_view function, const ReadText& read,
                 const Strings& tables) {
    const toml::table directives = parse_directives(read(path), path);
    check_format(directives, false);
    const std::string source = expand_includes(path, read);
    Functions functions = outline_of(source).functions;
    std::erase_if(functions, [](const Function& f) { return !f.has("stage") && !f.has("kernel"); });
    const Functions needed =
        needed_by(functions, find_entry(functions, function, cpu_kernel_names(directives), path));

    Strings keys = pass_keys();
    keys.insert(keys.end(), {"format", "about", "units", "needs_true_values"});
    for (const Function& each : functions) keys.push_back(each.name);
    const TomlFields fields(directives, keys);

    Stage stage{needed.back().name, path, fields.text("about").value_or("")};
    stage.function = function;
    for (const Function& each : needed) {
        Pass pass = pass_of(each, tables);
        pass.source = source_for(each, functions, source);
        pass.source_key = key_of<CodeKey>(pass.name, pass.source);
        pass.function_key = key_of<CodeKey>(source.substr(each.offset, each.end - each.offset));
        pass.has_barrier = pass.source.find("barrier") != std::string::npos;
        pass.depends_on_work_groups = depends_on_work_groups(each, functions, source);
        share_parameters(pass, stage);
        add_inputs(pass, stage);
        const auto read_keys = [&](const TomlFields& own) {
            read_directives(pass, own);
            read_cpu_kernel(pass, own, fields, functions, tables);
        };
        if (&each == &needed.back()) read_keys(fields);
        if (const toml::node* own = fields.find(each.name); own != nullptr && own->is_table())
            read_keys(TomlFields(*own->as_table(), pass_keys()));
        if (std::ranges::any_of(pass.parameters, &Parameter::is_axes) &&
            (pass.is_plain() || stage.inputs.empty()))
            throw Error(pass.origin, "Axes is for a pixel stage that takes an Image to plot");
        stage.passes.push_back(std::make_shared<const Pass>(std::move(pass)));
    }
    read_units(stage, fields);
    return stage;
}

}  // namespace cleave
