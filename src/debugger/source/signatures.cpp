#include "debugger/source/signatures.hpp"

#include <fmt/ranges.h>

#include <map>

#include "debugger/source/included_text.hpp"
#include "language/signature/picture_arguments.hpp"

namespace cleave {
namespace {

/// `name` is the token of a function's name in one of its declarations.
void extend_declaration(const CodeTokens& tokens, std::size_t name, std::string& source, SourceEdits& edits) {
    const bool says_void = tokens.is(name + 2, "void") && tokens.is(name + 3, ")");
    if (says_void) typed::blank_out(source, tokens.span_of({name + 2, name + 3}));
    edits.insert(tokens[name].offset, "cleave_traced_");
    edits.insert(tokens[name + 1].offset + 1, fmt::format("CleaveTrace* cleave_t, int cleave_from{}",
                                                          says_void || tokens.is(name + 2, ")") ? "" : ", "));
}

/// An entry outside the traced file has no line to charge its cost to.
int first_caller(const FunctionText& entry, const std::string& file) {
    return is_same_file(entry.function.origin.file, file) ? 0 : -1;
}

}  // namespace

std::string extend_helpers(std::span<const FunctionText> helpers, const std::string& file,
                           std::string& source, SourceEdits& edits) {
    std::map<std::string, std::string> macros;
    for (const FunctionText& helper : helpers) {
        const typed::Function& function = helper.function;
        const bool takes_any = !function.arguments.empty();
        macros[function.name] = fmt::format(
            "#undef {0}\n#define {0}({1}) cleave_traced_{0}(cleave_t, {2}{3})\n", function.name,
            takes_any ? "..." : "",
            is_same_file(function.origin.file, file) ? "0" : "cleave_from ? cleave_from : __LINE__",
            takes_any ? ", __VA_ARGS__" : "");
    }
    for (std::size_t i = 0; !helpers.empty() && i < helpers[0].tokens.size(); ++i) {
        const CodeTokens& tokens = helpers[0].tokens;
        if (tokens.is(i, "{"))
            i = tokens.partner(i).value_or(i);
        else if (!tokens[i].is_macro && macros.contains(tokens[i].text) && tokens.is(i + 1, "(") &&
                 source[tokens[i].offset] != ' ')
            extend_declaration(tokens, i, source, edits);
    }
    std::string text;
    for (const auto& [name, macro] : macros) text += macro;
    return text;
}

std::string wrap_pixel_function(const FunctionText& entry, const Pass& pass, const std::string& file,
                                bool logs, std::string& source, SourceEdits& edits) {
    extend_declaration(entry.tokens, entry.name, source, edits);
    Strings declared, passed{"&cleave_trace", std::to_string(first_caller(entry, file))};
    for (std::size_t i = 0; i < pass.bindings.size(); ++i) {
        const Pass::Binding::Role role = pass.bindings[i].role;
        const std::string name = fmt::format("cleave_{}", i);
        declared.push_back(entry.function.arguments[i].type + ' ' + name);
        passed.push_back(logs && role == Pass::Binding::X   ? "cleave_trace.words[0]"
                         : logs && role == Pass::Binding::Y ? "cleave_trace.words[1]"
                                                            : name);
    }
    const std::string call =
        fmt::format("cleave_traced_{}({})", entry.function.name, fmt::join(passed, ", "));
    if (!logs)
        return fmt::format(
            "stage Data4 {}({}) {{ CleaveTrace cleave_trace = {{ (float4)(0.0f) }}; {}; return "
            "cleave_trace.value; }}\n",
            traced_entry_name, fmt::join(declared, ", "), call);
    declared.emplace_back("CleaveLog cleave_log");
    return fmt::format(
        "stage {} {}({}) {{ CleaveTrace cleave_trace = cleave_begin_pixel(cleave_log.letters); return {}; "
        "}}\n",
        entry.function.result_name, traced_entry_name, fmt::join(declared, ", "), call);
}

void extend_kernel(const FunctionText& entry, const Pass& pass, const std::string& file, bool logs, int axes,
                   SourceEdits& edits) {
    const CodeTokens& tokens = entry.tokens;
    const typed::Argument& output = entry.function.arguments[*pass.argument_with({Pass::Binding::Output})];
    // PoCL builds wrong code for a kernel that can return before a barrier, even if its whole group does.
    const bool may_skip_groups = logs && !pass.may_call("barrier work_group_ async_work_group_ wait_group_");
    edits.insert(tokens[entry.arguments.end].offset,
                 fmt::format(", global {}* cleave_result, int cleave_width, int cleave_height",
                             logs ? "uint" : "float4"));
    edits.insert(
        tokens[entry.body.first - 1].offset + 1,
        fmt::format("{}CleaveTrace cleave_trace = cleave_begin_item(cleave_result, (size_t){}, cleave_width, "
                    "cleave_height, {}), *cleave_t = &cleave_trace; const int cleave_from = {};",
                    may_skip_groups ? "if (cleave_is_idle(cleave_result)) return; " : "",
                    output.is_image() ? "0" : output.name, bytes_per_pixel(*pass.output),
                    first_caller(entry, file)));
    if (logs) return;
    const std::string ending = fmt::format("cleave_end_item(cleave_t, {});", axes);
    for (std::size_t i = entry.body.first; i < entry.body.end; ++i)
        if (tokens.is(i, "return") && tokens.is(i + 1, ";"))
            edits.wrap(tokens.span_of({i, i + 2}), "{ " + ending, " }");
    edits.insert(tokens[entry.body.end].offset, ending);
}

}  // namespace cleave
