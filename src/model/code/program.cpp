#include "model/code/program.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "language/includes.hpp"
#include "model/code/rechecked_reads.hpp"
#include "model/code/translator.hpp"
#include "model/machine/accesses.hpp"

namespace cleave::model {
namespace {

bool is_helper_file(const std::string& file) {
    const std::string kernels = std::string(built_in_prefix) + "kernels/";
    return file.starts_with('<') || file.starts_with(kernels + "engine/") ||
           (file.starts_with(kernels) && file.ends_with(".h"));
}

}  // namespace

Site Translator::site_of(typed::Position position) {
    const std::string& file = module_.files[position.file];
    const auto [known, is_new] = lines_.try_emplace({position.file, position.line}, program_.lines.size());
    if (is_new) program_.lines.push_back({file, position.line});
    return {known->second, is_helper_file(file)};
}

std::size_t Translator::add_memory(const std::string& name, AddressSpace space, typed::TypeId type) {
    program_.memories.push_back({.name = name,
                                 .space = space,
                                 .bytes = size_in_memory(module_.types[type]),
                                 .element_bytes = size_in_memory(innermost_type(module_, type)),
                                 .may_race = space == AddressSpace::Local});
    return program_.memories.size() - 1;
}

Evaluation Translator::stop_at(typed::Position position, const std::string& what) {
    return [site = site_of(position), what](Machine& machine) -> Value {
        throw Stopped{Stopped::Reason::Unsupported, machine.line_of(site), what};
    };
}

// OpenCL C has no recursion, so each variable needs only one register or memory.
Invocation Translator::function(const typed::Function& definition) {
    function_ = &definition;
    tested_atomics_ = tested_atomics(definition);
    rechecked_reads_ = rechecked_reads(module_, definition, tested_atomics_);
    storage_.clear();
    const std::vector<bool> in_memory = variables_in_memory(module_, definition);
    for (const typed::Variable& variable : definition.variables) {
        const AddressSpace space = variable.is_local ? AddressSpace::Local : AddressSpace::Private;
        storage_.push_back(in_memory[storage_.size()]
                               ? Storage{true, add_memory(variable.name, space, variable.type)}
                               : Storage{false, program_.registers++});
    }
    std::vector<std::pair<Storage, std::vector<Part>>> parameters;
    parameters.reserve(definition.arguments.size());
    for (std::size_t i = 0; i < definition.arguments.size(); ++i)
        parameters.emplace_back(storage_[i], parts_of(module_, definition.variables[i].type));
    const std::size_t result_columns = parts_of(module_, definition.result).size();

    return [parameters, result_columns, body = statement(definition.body)](Machine& machine,
                                                                           std::vector<Value> arguments) {
        for (std::size_t i = 0; i < parameters.size(); ++i) {
            if (const auto& [storage, parts] = parameters[i]; storage.is_in_memory)
                store(machine, {.is_in_helper = true}, {pointer::to(storage.index)}, parts, arguments.at(i));
            else
                machine.registers[storage.index] = {std::move(arguments.at(i)), machine.mask.count()};
        }
        const Mask callers = machine.mask;
        const std::size_t earlier_returns = machine.returns.size();
        Register outer = std::exchange(machine.result, {Value(result_columns), callers.count()});
        body(machine);
        machine.mask = callers;
        machine.returns.resize(earlier_returns);
        return std::exchange(machine.result, std::move(outer)).value;
    };
}

void Translator::translate_kernel(std::size_t kernel) {
    program_.entry = kernel;
    program_.lines.push_back(module_.functions[kernel].origin);
    const auto file = std::ranges::find(module_.files, program_.lines[0].file) - module_.files.begin();
    lines_[{file, program_.lines[0].line}] = 0;
    program_.functions.resize(module_.functions.size());
    for (const std::size_t index : module_.reachable_from(kernel)) {
        const typed::Function& definition = module_.functions[index];
        try {
            if (module_.is_recursive(index))
                throw Unsupported{fmt::format("`{}`, which calls itself", definition.name)};
            program_.functions[index] = function(definition);
        } catch (const Unsupported& unsupported) {
            program_.functions[index] = [what = unsupported.what](Machine& machine,
                                                                  const std::vector<Value>&) -> Value {
                throw Stopped{Stopped::Reason::Unsupported, machine.calling_line, what};
            };
        }
    }
}

std::unique_ptr<const Program> translate(const typed::Module& module, std::size_t kernel) {
    auto program = std::make_unique<Program>();
    Translator(module, *program).translate_kernel(kernel);
    return program;
}

}  // namespace cleave::model
