#include "compiler/analysis/input_reads.hpp"

#include <map>

namespace cleave {
namespace {

/// The helpers that read each variable of a function, by the variable's index.
using VariableReads = std::map<std::size_t, std::set<std::string>>;

const VariableReads& reads_in(const typed::Module& module, std::size_t function,
                              std::map<std::size_t, VariableReads>& known) {
    using Kind = typed::Expression::Kind;
    const auto [entry, is_new] = known.try_emplace(function);
    if (!is_new) return entry->second;
    VariableReads reads;
    std::set<std::size_t> assigned;
    for_each_expression(module.functions[function].body, [&](const typed::Expression& code) {
        for (std::size_t i = 0; i < code.operands.size(); ++i) {
            const typed::Expression& operand = without_conversions(code.operands[i]);
            if (operand.kind != Kind::Variable) continue;
            if (code.kind == Kind::Assign && i == 0) assigned.insert(operand.index);
            if (code.kind == Kind::Read && i == 0) reads[operand.index].insert(code.name);
            if (code.kind != Kind::Call) continue;
            const VariableReads& inner = reads_in(module, code.index, known);
            if (const auto helpers = inner.find(i); helpers != inner.end())
                reads[operand.index].insert(helpers->second.begin(), helpers->second.end());
        }
    });
    for (const std::size_t variable : assigned) reads.erase(variable);
    return entry->second = std::move(reads);
}

}  // namespace

std::vector<std::set<std::string>> helpers_reading(const typed::Module& module, std::size_t function) {
    std::map<std::size_t, VariableReads> known;
    VariableReads reads = reads_in(module, function, known);
    std::vector<std::set<std::string>> helpers;
    const std::vector<typed::Argument>& arguments = module.functions[function].arguments;
    for (std::size_t i = 0; i < arguments.size(); ++i)
        if (arguments[i].is("Image")) helpers.push_back(reads[i]);
    return helpers;
}

}  // namespace cleave
