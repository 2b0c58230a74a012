#include "compiler/analysis/tuning_limits.hpp"

#include <algorithm>
#include <string_view>
#include <vector>

namespace cleave {
namespace {

bool shares_memory(const Pass& pass) {
    return std::ranges::any_of(pass.module->reachable_from(pass.function_index), [&](std::size_t function) {
        return pass.module->functions[function].shares_memory;
    });
}

}  // namespace

bool asks_about_work_items(const Node& node) {
    return !node.pass().is_plain() && !node.call().stage->is_built_in() &&
           node.pass().may_call(
               "get_global_ get_local_ get_group_id get_num_ get_enqueued_ get_sub_group get_max_sub_group "
               "sub_group_ work_group_");
}

std::string reason_to_keep_groups(const Node& node) {
    const Pass& pass = node.pass();
    if (!pass.is_plain()) return asks_about_work_items(node) ? "its code may ask about its work-items" : "";
    if (node.call().launch_settings.group_size) return "it declares the size of its groups";
    if (pass.depends_on_work_groups) return "its code may depend on how its work-items are grouped";
    if (node.call().launch_settings.work_size || node.call().launch_settings.in_place.value_or(false) ||
        !pass.scratch.empty() || shares_memory(pass) ||
        pass.may_call("barrier atomic_ atom_ mem_fence read_mem_fence write_mem_fence"))
        return "its work-items may share memory, so their order may matter";
    return {};
}

Variant with_safe_tuning(Variant tuned, const Variant& usual, const Graph& graph, bool is_on_cpu) {
    for (const Node& node : graph) {
        if (!node.is_computed()) continue;
        if (asks_about_work_items(node)) {
            tuned.fuse = usual.fuse;
            tuned.schedule = usual.schedule;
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
