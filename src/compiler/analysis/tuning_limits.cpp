#include "compiler/analysis/tuning_limits.hpp"

#include <algorithm>
#include <string_view>
#include <vector>

#include "language/opencl_c/tokens.hpp"

namespace cleave {
namespace {

/// Returns whether a name in the pass's file starts with one of the space-separated `prefixes`. A user's `##`
/// counts too, because it could form any name.
bool may_use(const Pass& pass, std::string_view prefixes) {
    const std::vector<std::string_view> starts = split(prefixes, " ");
    std::string_view before;
    for (const Token& token : tokenize(pass.source)) {
        const auto begins = [&](std::string_view start) { return token.text.starts_with(start); };
        if (token.kind == Token::Name && std::ranges::any_of(starts, begins)) return true;
        if (token.text == "#" && before == "#" && !token.file.starts_with(built_in_prefix)) return true;
        before = token.text;
    }
    return false;
}

/// Returns whether a user's pixel stage may call OpenCL's work-item functions. Their results change with the
/// cuts and the shape, which decide how work-items map to pixels.
bool asks_about_work_items(const Node& node) {
    return !node.pass().is_plain() && !node.call().stage->is_built_in() &&
           may_use(
               node.pass(),
               "get_global_ get_local_ get_group_id get_num_ get_enqueued_ get_sub_group get_max_sub_group "
               "sub_group_ work_group_");
}

}  // namespace

std::string reason_to_keep_groups(const Node& node) {
    const Pass& pass = node.pass();
    if (!pass.is_plain()) return asks_about_work_items(node) ? "its code may ask about its work-items" : "";
    if (node.call().launch_settings.group_size) return "it declares the size of its groups";
    if (pass.depends_on_work_groups || may_use(pass, "get_enqueued_"))
        return "its code may depend on how its work-items are grouped";
    if (node.call().launch_settings.work_size || node.call().launch_settings.in_place.value_or(false) ||
        !pass.scratch.empty() || may_use(pass, "local __local barrier atomic_ atom_ volatile mem_fence"))
        return "its work-items may share memory, so their order may matter";
    return {};
}

Variant with_safe_tuning(Variant tuned, const Variant& usual, const Graph& graph, bool is_on_cpu) {
    for (const Node& node : graph) {
        if (!node.is_computed()) continue;
        if (asks_about_work_items(node)) {
            tuned.fuse = usual.fuse;
            tuned.shape = usual.shape;
            tuned.group_sizes = usual.group_sizes;
            break;
        }
        if (!node.pass().is_plain()) continue;
        if (is_on_cpu && node.pass().on_cpu) tuned.shape = usual.shape;  // the shape selects the kernel
        if (const auto declared = usual.group_sizes.find(node.name); declared != usual.group_sizes.end())
            tuned.group_sizes[node.name] = declared->second;
        else if (!reason_to_keep_groups(node).empty())
            tuned.group_sizes.erase(node.name);
    }
    return tuned;
}

}  // namespace cleave
