#include "session/code/code_check.hpp"

#include <algorithm>
#include <utility>

#include "compiler/analysis/stage_analyses.hpp"

namespace cleave {
namespace {

void add_diagnostics(const Pass& pass, const TypedPass& typed, Diagnostics& all) {
    for (const Diagnostics& some : {typed.diagnostics(), pass.warnings}) {
        for (Diagnostic diagnostic : some) {
            // An error may come from guessing the driver's macros, so only the driver can confirm it.
            if (!typed.module->driver_macros.empty()) diagnostic.severity = Diagnostic::Severity::Warning;
            if (std::ranges::count(all, diagnostic) == 0) all.push_back(std::move(diagnostic));
        }
    }
}

/// Without its inputs, a stage counts as right if it is right for colour or for one channel.
void check_without_inputs(const Chain& chain, const Catalogue& catalogue, Diagnostics& all) {
    for (const StageUse& use : chain.stages) {
        for (const auto& pass : use.stage->passes) {
            const TypedPass colour = typed_pass(*pass, Format::Float4, catalogue);
            if (colour.is_valid() || !typed_pass(*pass, Format::Float, catalogue).is_valid())
                add_diagnostics(*pass, colour, all);
        }
    }
}

Diagnostics diagnostics_of(const Chain& chain, Request request, const Catalogue& catalogue) {
    Diagnostics all;
    request.chain = with_inputs(chain, request.inputs.size());
    if (request.inputs.size() < request.chain.inputs_needed()) {
        check_without_inputs(chain, catalogue, all);
        return all;
    }
    request.inputs.resize(request.chain.inputs_needed());
    request.stage.clear();
    if (!find_name(strings_of(chain.variants, &Variant::name), request.variant)) request.variant.clear();
    const Graph graph = graph_of(request, catalogue);
    for (const Node& node : graph)
        if (node.is_users_stage()) add_diagnostics(node.pass(), typed_pass(graph, node, catalogue), all);
    return all;
}

}  // namespace

CodeCheck check_code(Document preview, Request request, const Catalogue& catalogue) {
    preview.reload();
    CodeCheck check;
    try {
        if (preview.error()) throw Error(*preview.error());
        check.diagnostics = diagnostics_of(preview.chain(), std::move(request), catalogue);
    } catch (const std::exception& error) {
        check.diagnostics = as_error(error).diagnostics();
    }
    std::ranges::stable_sort(check.diagnostics, std::greater{}, &Diagnostic::severity);
    for (const auto& [key, path] : preview.files()) check.files.insert(key);
    return check;
}

}  // namespace cleave
