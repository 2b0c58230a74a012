#include "compiler/codegen/instantiation.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "compiler/lanes/calls.hpp"
#include "language/pass.hpp"

namespace cleave {
namespace {

/// Returns the macros that give a stage its helpers, and that rename what the source's own macros declare.
std::map<std::string, std::string> definitions_for(const typed::SourceMap& map, const std::string& suffix,
                                                   bool has_colour_pixels) {
    const std::string pixel = has_colour_pixels ? "float4" : "float";
    std::map<std::string, std::string> definitions{{"Pixel", pixel},
                                                   {"premultiply", "premultiply_" + pixel},
                                                   {"unpremultiply", "unpremultiply_" + pixel}};
    for (const char* helper : {"value_at", "colour_at", "rgba8_at", "alpha_at"})
        definitions[helper] = lanes::reader_name(helper, lanes::Access::Pixel, suffix);
    definitions["at"] = definitions[has_colour_pixels ? "colour_at" : "value_at"];
    for (const std::string& name : map.macro_made_names) definitions[name] = name + suffix;
    return definitions;
}

/// Returns the text to insert at each offset of the source.
std::multimap<std::size_t, std::string> insertions_for(const typed::Module& module,
                                                       const std::string& suffix) {
    std::multimap<std::size_t, std::string> insertions;
    for (const std::size_t end : module.source_map.name_ends) insertions.emplace(end, suffix);
    for (const std::size_t begin : module.source_map.unmarked_constants)
        insertions.emplace(begin, "constant ");
    // A helper takes an Image by value, which costs nothing only once the helper is inlined.
    for (const typed::Function& function : module.functions)
        if (function.span.size() > 0 && !function.is_static && function.role != typed::Function::Role::Kernel)
            insertions.emplace(function.span.begin, "INLINE ");
    return insertions;
}

}  // namespace

std::string instantiate(std::string source, const typed::Module& module, std::size_t function,
                        const std::string& suffix, bool has_colour_pixels) {
    std::multimap<std::size_t, std::string> insertions = insertions_for(module, suffix);
    // A function that a macro makes has no text to leave out, so what it calls must stay too.
    std::set<std::size_t> kept = module.reachable_from(function);
    for (std::size_t i = 0; i < module.functions.size(); ++i)
        if (module.functions[i].span.size() == 0) kept.merge(module.reachable_from(i));
    for (std::size_t i = 0; i < module.functions.size(); ++i) {
        if (kept.contains(i)) continue;
        const typed::Span span = module.functions[i].span;
        blank_out(source, span);
        insertions.erase(insertions.lower_bound(span.begin), insertions.lower_bound(span.end));
    }
    for (const typed::Span keyword : module.source_map.stage_keywords) blank_out(source, keyword);

    std::string before, body, after;
    std::size_t copied = 0;
    for (const auto& [offset, text] : insertions) {
        body.append(source, copied, offset - copied).append(text);
        copied = offset;
    }
    body.append(source, copied);
    for (const auto& [name, value] : definitions_for(module.source_map, suffix, has_colour_pixels)) {
        before += fmt::format("#define {} {}\n", name, value);
        after += fmt::format("#undef {}\n", name);
    }
    // A macro may replace one of the driver's or the engine's, which later code needs back.
    for (const std::string& name : module.source_map.macros) {
        before += fmt::format("#pragma push_macro(\"{}\")\n", name);
        after.insert(0, fmt::format("#pragma pop_macro(\"{}\")\n", name));
    }
    return before + body + "\n#line @\n" + after;
}

}  // namespace cleave
