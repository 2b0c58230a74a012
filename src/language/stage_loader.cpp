#include "language/stage_loader.hpp"

#include <algorithm>
#include <utility>

#include "core/error.hpp"
#include "language/launch_settings.hpp"
#include "language/signature/entry_choice.hpp"
#include "language/signature/signature.hpp"

namespace cleave {
namespace {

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
    return {"size",    "reach",     "range",  "depth",   "work_size", "work_offset", "group_size",
            "buffers", "clear",     "slices", "on_cpu",  "in_place",  "planes",      "layout",
            "white",   "arguments", "edges",  "storage", "pyramid",   "repeat",      "until"};
}

void read_directives(Pass& pass, const TomlFields& fields) {
    if (auto size = fields.pair("size")) pass.size = std::move(size);
    if (auto reach = fields.expression("reach")) pass.reach = std::move(reach);
    if (fields.choice("depth", {"input"})) pass.keeps_depth = !pass.inputs.empty() && !pass.is_plain();
    read_launch_settings(fields, pass, pass.launch_settings);
    if (const toml::node* range = fields.find("range")) read_range(pass, *range);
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

/// Lists the pictures that the passes read, and that none of them makes. Optional ones come last.
void find_inputs(Stage& stage) {
    Strings optional;
    for (std::size_t i = 0; i < stage.passes.size(); ++i) {
        const Pass& pass = *stage.passes[i];
        const auto is_made = [&](const std::string& name) { return stage.find_pass(name).value_or(i) < i; };
        const auto is_input = [&](const std::string& name) {
            return std::ranges::count(stage.inputs, name) + std::ranges::count(optional, name) > 0;
        };
        for (const std::string& input : pass.inputs) {
            if (is_made(input) || is_input(input) || stage.coarser_pass(input)) continue;
            const auto declared = std::ranges::find(pass.function().arguments, input, &typed::Argument::name);
            const std::string stated = stated_default(*declared), source = stated.substr(0, stated.find('['));
            const bool is_other_argument =
                source != input && std::ranges::count(pass.inputs, source) > 0 &&
                stated_default(*std::ranges::find(pass.function().arguments, source, &typed::Argument::name))
                    .empty();
            if (!is_made(source) && !is_input(source) && !is_other_argument) {
                stage.inputs.push_back(input);
                continue;
            }
            optional.push_back(input);
            try {
                stage.input_defaults[input] = parse_frame_reference(stated);
            } catch (const Error& error) {
                throw Error(declared->origin, "{}", error.what());
            }
        }
    }
    stage.inputs.insert(stage.inputs.end(), optional.begin(), optional.end());
}

void require_consistent(const Stage& stage) {
    for (const auto& pass : stage.passes) {
        if (std::ranges::any_of(pass->parameters, &Parameter::is_axes) &&
            (pass->is_plain() || stage.inputs.empty()))
            throw Error(pass->origin, "Axes is for a pixel stage that takes an Image to plot");
        if (pass->makes_pyramid && !stage.levels)
            throw Error(pass->origin, "'{}' makes a pyramid, so the file needs a line such as //@ levels = 5",
                        pass->name);
        if (pass->makes_pyramid && (pass == stage.passes.back() || !pass->member.empty() || pass->repeat))
            throw Error(pass->origin,
                        "a pass that makes a pyramid has one result, is not repeated, and is not the last");
        if (!pass->until.empty() && !stage.find_pass(pass->until))
            throw Error(pass->origin, "'until': {}",
                        unknown_name("result", pass->until, strings_of(stage.passes, &Pass::name)));
    }
    if (stage.levels && std::ranges::none_of(stage.passes, &Pass::makes_pyramid))
        throw Error(stage.levels->origin,
                    "'levels' needs a pass that makes a pyramid, as //@ NAME.pyramid = true");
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

/// Returns the typed form to read the file's signatures from. What lies outside its functions may be valid
/// for only one type of `Pixel`, so the other is tried if the first fails.
std::shared_ptr<const typed::Module> module_for_signatures(const ParseRequest& request, Parser& parser) {
    auto module = parser.parse(request);
    if (!typed::has_errors(module->diagnostics) || module->source_map.stage_keywords.empty()) return module;
    ParseRequest one_channel = request;
    one_channel.pixel = "float";
    const auto other = parser.parse(one_channel);
    return typed::has_errors(other->diagnostics) ? module : other;
}

/// Builds a stage from the typed form and the `//@` lines of its file.
class StageLoader {
public:
    StageLoader(std::shared_ptr<const StageFile> file, const toml::table& directives,
                std::shared_ptr<const typed::Module> module, const Strings& tables)
        : file_(std::move(file)), module_(std::move(module)), tables_(tables), directives_(directives) {}

    Stage load(std::string_view wanted) {
        const EntryChoice entry = choose_entry(*module_, wanted, directives_, file_->request.path);
        Strings keys = pass_keys();
        keys.insert(keys.end(), {"format", "about", "units", "needs_true_values", "levels", "split"});
        for (const typed::Function& each : module_->functions)
            std::ranges::copy(result_names(*module_, each), std::back_inserter(keys));
        fields_.emplace(directives_, keys);

        stage_ = {module_->functions[entry.passes.back()].name, file_->request.path,
                  fields_->text("about").value_or("")};
        stage_.file = file_;
        stage_.function = wanted;
        for (const std::size_t function : entry.passes) {
            const bool is_last = function == entry.passes.back();
            const std::string output = is_last ? entry.output : "";
            Pass pass = read_pass(function, is_last, output);
            if (output.empty()) add_other_results(pass, is_last);
            add(std::move(pass));
        }
        if (own_key(*fields_, "levels") != nullptr) stage_.levels = fields_->expression("levels");
        if (own_key(*fields_, "split") != nullptr)
            stage_.split = *fields_->choice("split", {"data", "all"}) == 0 ? Stage::Split::Data
                                                                           : Stage::Split::DataAndColour;
        find_inputs(stage_);
        require_consistent(stage_);
        read_units(stage_, *fields_);
        return std::move(stage_);
    }

private:
    /// Returns the tables of keys that apply to a function. A later one overrides an earlier one.
    std::vector<TomlFields> keys_of(std::size_t function, bool is_last) const {
        std::vector<TomlFields> tables;
        if (is_last) tables.push_back(*fields_);
        if (const toml::node* own = fields_->find(module_->functions[function].name);
            own != nullptr && own->is_table())
            tables.emplace_back(*own->as_table(), pass_keys());
        return tables;
    }

    SignatureKeys signature_keys(const std::vector<TomlFields>& tables) const {
        SignatureKeys keys;
        for (const TomlFields& table : tables) {
            for (const auto& [name, node] : {std::pair{"layout", &keys.layout},
                                             {"white", &keys.white},
                                             {"arguments", &keys.arguments},
                                             {"buffers", &keys.buffers}})
                if (own_key(table, name) != nullptr) *node = table.find(name);
            keys.in_place = table.flag("in_place").value_or(keys.in_place);
            keys.has_work_size = keys.has_work_size || table.find("work_size") != nullptr;
        }
        return keys;
    }

    /// Returns the value of a key, unless it is the table of a function or a result that has the key's name.
    const toml::node* own_key(const TomlFields& table, std::string_view key) const {
        const toml::node* value = table.find(key);
        const auto gives_it = [&](const typed::Function& each) {
            return find_name(result_names(*module_, each), key).has_value();
        };
        const bool is_another_table = value != nullptr && value == fields_->find(key) && value->is_table() &&
                                      std::ranges::any_of(module_->functions, gives_it);
        return is_another_table ? nullptr : value;
    }

    Pass bound_pass(std::size_t function, const SignatureKeys& keys, std::string_view output) const {
        const typed::Function& declared = module_->functions[function];
        const ParseRequest& request = file_->request;
        Pass pass{declared.name, declared.origin, {file_, &request}, module_, function};
        pass.source_key = key_of<CodeKey>(pass.name, output, request);
        pass.function_key = key_of<CodeKey>(
            declared.span.size() > 0 ? request.source.substr(declared.span.begin, declared.span.size())
                                     : request.source);
        if (declared.role == typed::Function::Role::Kernel) {
            if (module_->driver_macros.empty()) typed::require_no_errors(module_->diagnostics_for(function));
            bind_kernel(pass, keys, output, tables_);
            return pass;
        }
        for (const toml::node* key : {keys.layout, keys.white, keys.arguments})
            if (key != nullptr) fail_at(*key, "this key is for plain kernels, and not for a pixel stage");
        bind_pixel_function(pass, output, tables_);
        return pass;
    }

    Pass read_pass(std::size_t function, bool is_last, std::string_view output) const {
        const std::vector<TomlFields> tables = keys_of(function, is_last);
        const SignatureKeys keys = signature_keys(tables);
        Pass pass = bound_pass(function, keys, output);
        for (const TomlFields& table : tables) {
            read_directives(pass, table);
            read_cpu_kernel(pass, table, keys, output);
            read_reading_keys(pass, table);
            // In a function with several results, these keys describe the first. The others have their own
            // tables.
            if (!output.empty() && !pass.member.empty()) {
                pass.range.reset();
                pass.keeps_range = pass.keeps_depth = false;
            } else if (const toml::node* storage = own_key(table, "storage")) {
                pass.pictures.storage = read_storage(*storage);
            }
        }
        if (const toml::node* own = fields_->find(pass.member);
            own != nullptr && own->is_table() && !module_->find_entry(pass.member)) {
            const TomlFields table(*own->as_table(), {"range", "storage"});
            if (const toml::node* range = table.find("range")) read_range(pass, *range);
            if (const toml::node* storage = table.find("storage"))
                pass.pictures.storage = read_storage(*storage);
        }
        return pass;
    }

    /// Reads the keys that say how a function reads its inputs: at their edges, by levels, or again and
    /// again.
    void read_reading_keys(Pass& pass, const TomlFields& table) const {
        for (const std::string_view key : {"edges", "pyramid", "repeat"})
            if (const toml::node* value = own_key(table, key); value != nullptr && pass.inputs.empty())
                fail_at(*value, fmt::format("'{}' is for a function that has an input", key));
        if (const toml::node* edges = own_key(table, "edges")) {
            if (pass.is_plain())
                fail_at(*edges, "'edges' is for pixel stages; a plain kernel minds its own edges");
            read_edges(*edges, pass.inputs, pass.pictures);
        }
        if (own_key(table, "pyramid") != nullptr) pass.makes_pyramid = *table.flag("pyramid");
        if (own_key(table, "repeat") != nullptr) pass.repeat = table.expression("repeat");
        if (const toml::node* until = own_key(table, "until")) {
            if (!pass.repeat) fail_at(*until, "'until' needs 'repeat', which gives the most turns to take");
            pass.until = *table.text("until");
        }
    }

    /// Reads the kernel that `on_cpu` names. That kernel's keys are in a table with its own name, and it
    /// inherits only `clear` and the sizes of `buffers` from the kernel that it replaces.
    void read_cpu_kernel(Pass& pass, const TomlFields& own, const SignatureKeys& keys,
                         std::string_view output) const {
        const Strings names = entry_names(*module_);
        const auto index = own.choice("on_cpu", names);
        if (!index) return;
        const std::size_t function = *module_->find_entry(names[*index]);
        Pass cpu_kernel = bound_pass(function, keys, output);
        const auto type_of = [](const Parameter& p) { return std::pair(p.scalar.name, p.components); };
        if (!pass.is_plain() || cpu_kernel.output != pass.output ||
            cpu_kernel.input_forms != pass.input_forms || cpu_kernel.bindings != pass.bindings ||
            !std::ranges::equal(cpu_kernel.parameters, pass.parameters, {}, type_of, type_of))
            fail_at(own.require("on_cpu"),
                    fmt::format("'{}' and '{}' must be plain kernels with the same arguments", pass.name,
                                cpu_kernel.name));
        cpu_kernel.depends_on_work_groups = true;  // it is written for one particular work-group size
        for (const TomlFields& table : keys_of(function, false)) read_directives(cpu_kernel, table);
        pass.on_cpu = std::make_shared<const Pass>(std::move(cpu_kernel));
    }

    /// Each further result of a function becomes a pass that has the same function. The planner runs it once.
    void add_other_results(const Pass& first, bool is_last) {
        Strings others = result_names(*module_, first.function());
        std::erase_if(others, [&](const std::string& name) { return first.is_called(name); });
        for (const Pass::Scratch& other : first.scratch)
            if (other.form && is_last) others.push_back(other.name);
        for (const std::string& other : others) {
            if (!first.is_plain() && stage_.find_pass(other))
                throw Error(first.origin, "an earlier pass has a result called '{}' too; rename one of them",
                            other);
            Pass pass = read_pass(first.function_index, is_last, other);
            pass.name = other;
            pass.repeat.reset();
            pass.until.clear();
            add(std::move(pass));
        }
    }

    void add(Pass pass) {
        share_parameters(pass, stage_);
        stage_.passes.push_back(std::make_shared<const Pass>(std::move(pass)));
    }

    std::shared_ptr<const StageFile> file_;
    std::shared_ptr<const typed::Module> module_;
    const Strings& tables_;
    const toml::table& directives_;
    std::optional<TomlFields> fields_;
    Stage stage_;
};

}  // namespace

Stage load_stage(StageFile file, std::string_view function, Parser& parser, const Strings& tables) {
    const toml::table directives = parse_directives(file.text, file.request.path);
    check_format(directives, false);
    const auto module = module_for_signatures(file.request, parser);
    file.driver_macros = module->driver_macros;
    // Errors that may come from guessing a driver's macros wait until the driver is known.
    if (module->driver_macros.empty() || !file.request.macros.empty())
        typed::require_no_errors(module->diagnostics);
    try {
        return StageLoader(std::make_shared<const StageFile>(std::move(file)), directives, module, tables)
            .load(function);
    } catch (const Error&) {
        typed::require_no_errors(module->diagnostics);  // these would be the real cause
        throw;
    }
}

}  // namespace cleave
