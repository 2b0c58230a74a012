#include "debugger/source/function_text.hpp"

#include <utility>

#include "core/error.hpp"

namespace cleave {

std::optional<FunctionText> text_of(const typed::Module& module, const CodeTokens& tokens,
                                    std::size_t function) {
    const typed::Function& own = module.functions[function];
    if (own.is_built_in || own.span.size() == 0) return std::nullopt;
    const std::size_t last = tokens.from(own.span.end) - 1;
    const auto brace = tokens.is(last, "}") ? tokens.partner(last) : std::nullopt;
    for (std::size_t name = tokens.from(own.span.begin); brace && name < *brace; ++name)
        if (const auto end = tokens.partner(name + 1);
            tokens.is(name, own.name) && tokens.is(name + 1, "(") && end)
            return FunctionText{module, tokens, own, name, {name + 2, *end}, {*brace + 1, last}};
    return std::nullopt;
}

std::set<std::size_t> needed_functions(const typed::Module& module, std::size_t entry) {
    std::set<std::size_t> needed = module.reachable_from(entry);
    for (std::size_t i = 0; i < module.functions.size(); ++i)
        if (module.functions[i].span.size() == 0) needed.merge(module.reachable_from(i));
    return needed;
}

// A macro of a helper's name adds the arguments to its calls. So all the helpers of one name stand or fall
// together, and the name must have no other meaning.
std::vector<FunctionText> traceable_functions(const typed::Module& module, const CodeTokens& tokens,
                                              std::size_t entry) {
    const auto own = text_of(module, tokens, entry);
    if (!own) throw Error("'{}' cannot be traced, because a macro makes it.", module.functions[entry].name);
    std::set<std::size_t> helpers = needed_functions(module, entry);
    const std::set<std::size_t> reached = module.reachable_from(entry);
    std::set<std::string> refused = module.source_map.macros;
    std::map<std::string, bool> has_arguments;
    for (const std::size_t i : helpers)
        refused.insert(module.functions[i].built_ins.begin(), module.functions[i].built_ins.end());
    helpers.erase(entry);
    for (const std::size_t i : helpers) {
        const typed::Function& helper = module.functions[i];
        const bool takes_any = !helper.arguments.empty();
        if (helper.role != typed::Function::Role::Helper || !reached.contains(i) ||
            !text_of(module, tokens, i) || helper.name == own->function.name ||
            has_arguments.emplace(helper.name, takes_any).first->second != takes_any)
            refused.insert(helper.name);
    }
    for (std::size_t before = 0; std::exchange(before, refused.size()) != refused.size();)
        for (const std::size_t i : helpers)
            if (refused.contains(module.functions[i].name))
                for (const std::size_t callee : module.functions[i].callees)
                    refused.insert(module.functions[callee].name);
    std::vector<FunctionText> functions{*own};
    for (const std::size_t i : helpers)
        if (!refused.contains(module.functions[i].name)) functions.push_back(*text_of(module, tokens, i));
    return functions;
}

}  // namespace cleave
