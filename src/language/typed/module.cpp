#include "language/typed/module.hpp"

#include <algorithm>

#include "core/error.hpp"

namespace cleave::typed {

void blank_out(std::string& source, Span span) {
    for (std::size_t i = span.begin; i < span.end; ++i)
        if (source[i] != '\n') source[i] = ' ';
}

void SourceMap::blank_out_code(std::string& source, Span span) const {
    for (const Span directive : directives) {
        if (!span.contains(directive.begin)) continue;
        blank_out(source, {span.begin, directive.begin});
        span.begin = directive.end;
    }
    blank_out(source, span);
}

std::optional<std::size_t> Module::find_entry(std::string_view name) const {
    for (std::size_t i = 0; i < functions.size(); ++i)
        if (functions[i].role != Function::Role::Helper && functions[i].name == name) return i;
    return std::nullopt;
}

std::set<std::size_t> Module::reachable_from(std::size_t function) const {
    std::set<std::size_t> reached{function};
    for (std::vector<std::size_t> pending{function}; !pending.empty();) {
        const Function& caller = functions[pending.back()];
        pending.pop_back();
        for (const std::size_t callee : caller.callees)
            if (reached.insert(callee).second) pending.push_back(callee);
    }
    return reached;
}

bool Module::is_recursive(std::size_t function) const {
    return std::ranges::any_of(reachable_from(function), [&](std::size_t reached) {
        return functions[reached].callees.contains(function);
    });
}

std::set<std::string> Module::built_ins_of(std::size_t function) const {
    std::set<std::string> names;
    for (const std::size_t reached : reachable_from(function))
        names.insert(functions[reached].built_ins.begin(), functions[reached].built_ins.end());
    return names;
}

std::vector<bool> Module::foreign_to(std::size_t entry) const {
    std::vector<bool> is_foreign(functions.size());
    for (std::size_t other = 0; other < functions.size(); ++other)
        if (functions[other].role != Function::Role::Helper)
            for (const std::size_t reached : reachable_from(other)) is_foreign[reached] = true;
    for (const std::size_t reached : reachable_from(entry)) is_foreign[reached] = false;
    return is_foreign;
}

Diagnostics Module::diagnostics_for(std::size_t entry) const {
    Diagnostics all = diagnostics;
    const std::vector<bool> is_foreign = foreign_to(entry);
    // A driver builds all the kernels of a file together.
    const bool is_kernel = functions[entry].role == Function::Role::Kernel;
    for (std::size_t i = 0; i < functions.size(); ++i)
        if (!is_foreign[i] || (is_kernel && functions[i].role == Function::Role::Kernel))
            all.insert(all.end(), functions[i].diagnostics.begin(), functions[i].diagnostics.end());
    return all;
}

bool has_errors(const Diagnostics& diagnostics) {
    return std::ranges::count(diagnostics, Diagnostic::Severity::Error, &Diagnostic::severity) > 0;
}

void require_no_errors(Diagnostics diagnostics) {
    std::erase_if(diagnostics,
                  [](const Diagnostic& each) { return each.severity != Diagnostic::Severity::Error; });
    if (!diagnostics.empty()) throw CodeError(diagnostics);
}

}  // namespace cleave::typed
