#include "compiler/code_cache.hpp"

#include <algorithm>

#include "compiler/analysis/lanes.hpp"

namespace cleave {
namespace {

/// Every save of a kernel file adds entries, so each cache is cleared when it reaches this size.
constexpr std::size_t max_entries = 1024;

}  // namespace

KernelSource CodeCache::source(CodeKey key, const std::function<std::string()>& write) {
    if (const auto known = sources_.find(key); known != sources_.end()) return known->second;
    if (sources_.size() == max_entries) sources_.clear();
    ++sources_written_;
    return sources_[key] = KernelSource(write());
}

KernelSource CodeCache::engine_kernel(const std::string& defines, std::string_view file) {
    return source(key_of<CodeKey>(defines, file), [&] { return defines + catalogue_.engine_source(file); });
}

bool CodeCache::runs_in_lanes(const Graph& graph, const std::vector<std::size_t>& nodes, Shape shape) {
    const Format format = graph[nodes.empty() ? graph.size() - 1 : nodes.back()].format;
    if (shape.device_class != DeviceClass::Cpu || !shape.lanes || format == Format::Rgba8) return false;
    return std::ranges::all_of(nodes, [&](std::size_t index) {
        const Node& node = graph[index];
        const auto is_one_channel = [&](std::size_t input) { return graph[input].format == Format::Float; };
        if (node.format != format || node.inputs.empty()) return false;
        const bool inputs_fit = format == Format::Float ? std::ranges::all_of(node.inputs, is_one_channel)
                                                        : !is_one_channel(node.inputs[0]);
        return inputs_fit && can_run_in_lanes(*node.call().pass, format);
    });
}

bool CodeCache::can_run_in_lanes(const Pass& pass, Format pixel) {
    const std::pair key{pass.key(), pixel};
    if (const auto known = lanes_.find(key); known != lanes_.end()) return known->second;
    if (lanes_.size() == max_entries) lanes_.clear();
    return lanes_[key] = is_lane_safe(pass, pixel);
}

}  // namespace cleave
