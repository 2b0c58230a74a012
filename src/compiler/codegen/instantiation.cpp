#include "compiler/codegen/instantiation.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "compiler/lanes/calls.hpp"

namespace cleave {
namespace {

/// Returns the macros that give a stage its helpers, and that rename some of what the source declares.
std::map<std::string, std::string> definitions_for(const typed::SourceMap& map, const std::string& suffix,
                                                   Format pixel) {
    std::map<std::string, std::string> definitions{{"Pixel", type_name(pixel)}};
    for (const std::string helper : {"premultiply", "unpremultiply"})
        definitions[helper] = pixel == Format::Float4 ? helper + "_float4" : "unchanged";
    // A Data4 is a float4 too, so the helpers that treat it otherwise than a colour have names of their own.
    for (const std::string helper :
         {"keep_alpha", "alpha_of", "grey_of", "channel_mean", "next_channel", "visible_or"})
        if (pixel == Format::Data4) definitions[helper] = "plain_" + helper;
    for (const std::string_view helper : split(typed::read_helpers, " "))
        definitions[std::string(helper)] = lanes::reader_name(helper, lanes::Access::Pixel, suffix);
    for (const std::string& name : map.names_to_redefine) definitions[name] = name + suffix;
    return definitions;
}

/// Returns the text to insert at each offset of the source, apart from where that has been blanked out.
std::multimap<std::size_t, std::string> insertions_for(const std::string& source, const typed::Module& module,
                                                       const std::string& suffix) {
    std::multimap<std::size_t, std::string> insertions;
    for (const std::size_t end : module.source_map.name_ends)
        if (source[end - 1] != ' ') insertions.emplace(end, suffix);
    for (const std::size_t begin : module.source_map.unmarked_constants)
        insertions.emplace(begin, "constant ");
    // A helper takes an Image by value, which costs nothing only once the helper is inlined.
    for (const typed::Function& function : module.functions)
        if (function.span.size() > 0 && source[function.span.begin] != ' ' && function.can_become_static &&
            function.role != typed::Function::Role::Kernel)
            insertions.emplace(function.span.begin, "INLINE ");
    return insertions;
}

std::set<std::size_t> kept_functions(const typed::Module& module, std::size_t function) {
    // A function that a macro makes has no text to leave out, so what it calls must stay too.
    std::set<std::size_t> kept = module.reachable_from(function);
    for (std::size_t i = 0; i < module.functions.size(); ++i)
        if (module.functions[i].span.size() == 0) kept.merge(module.reachable_from(i));
    return kept;
}

void blank_out_unused(std::string& source, const typed::Module& module, std::size_t function) {
    const std::set<std::size_t> kept = kept_functions(module, function);
    for (std::size_t i = 0; i < module.functions.size(); ++i)
        if (!kept.contains(i)) module.source_map.blank_out_code(source, module.functions[i].span);
}

}  // namespace

std::set<std::string> readers_used(const typed::Module& module, std::size_t function) {
    std::set<std::string> readers;
    for (const std::size_t kept : kept_functions(module, function))
        for (const std::string& called : module.functions[kept].built_ins)
            if (is_in_word_list(called, typed::read_helpers)) readers.insert(called);
    return readers;
}

std::string instantiate(std::string source, const typed::Module& module, std::size_t function,
                        const std::string& suffix, Format pixel) {
    blank_out_unused(source, module, function);
    const std::multimap<std::size_t, std::string> insertions = insertions_for(source, module, suffix);
    for (const typed::Span keyword : module.source_map.stage_keywords) blank_out(source, keyword);

    std::string before, body, after;
    std::size_t copied = 0;
    for (const auto& [offset, text] : insertions) {
        body.append(source, copied, offset - copied).append(text);
        copied = offset;
    }
    body.append(source, copied);
    // These macros may replace the driver's or the engine's, which later code needs back.
    std::set<std::string> replaced = module.source_map.macros;
    replaced.insert(module.source_map.names_to_redefine.begin(), module.source_map.names_to_redefine.end());
    for (const std::string& name : replaced) before += fmt::format("#pragma push_macro(\"{}\")\n", name);
    for (const auto& [name, value] : definitions_for(module.source_map, suffix, pixel)) {
        if (replaced.contains(name)) before += fmt::format("#undef {}\n", name);
        before += fmt::format("#define {} {}\n", name, value);
        after += fmt::format("#undef {}\n", name);
    }
    for (const std::string& name : replaced) after += fmt::format("#pragma pop_macro(\"{}\")\n", name);
    return before + body + "\n#line @\n" + after;
}

}  // namespace cleave
