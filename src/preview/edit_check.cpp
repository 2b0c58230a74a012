#include "preview/edit_check.hpp"

#include "core/error.hpp"

namespace cleave {
namespace {

std::string why_no_graph(Request request, const Chain& chain, const Catalogue& catalogue) {
    try {
        const std::size_t given = request.inputs.size();
        request.inputs.resize(std::min(given, with_inputs(chain, given).inputs_needed()));
        request.chain = with_inputs(chain, request.inputs.size());
        request.stage.clear();
        if (!find_name(strings_of(request.chain.variants, &Variant::name), request.variant))
            request.variant.clear();
        graph_of(request, catalogue);
        return {};
    } catch (const Error& error) {
        return error.message();
    }
}

}  // namespace

std::string EditCheck::why_not(const Edit& edit, const Catalogue& catalogue) const {
    try {
        std::string why = why_no_graph(request, edited(chain, edit, catalogue.stage_finder()), catalogue);
        return why.empty() || why_no_graph(request, chain, catalogue).empty() ? why : "";
    } catch (const Error& error) {
        return error.message();
    }
}

}  // namespace cleave
