#include "pipeline/plan.hpp"

#include <algorithm>

#include "core/error.hpp"
#include "pipeline/launches.hpp"

namespace cleave {
namespace {

struct NamedShape {
    std::string_view name;
    Shape shape;
};
constexpr std::array<NamedShape, 5> shapes{{{"cpu", {DeviceClass::Cpu, true, false}},
                                            {"cpu-portable", {DeviceClass::Cpu, true, true}},
                                            {"cpu-generated", {DeviceClass::Cpu, false, false}},
                                            {"gpu", {DeviceClass::Gpu, true, false}},
                                            {"gpu-generated", {DeviceClass::Gpu, false, false}}}};

class Planner {
public:
    Planner(const Graph& graph, const PlanOptions& options, const Catalogue& catalogue)
        : graph_(graph), options_(options), catalogue_(catalogue) {}

    Plan plan(const Variant& variant) {
        const std::size_t result = graph_.size() - 1;
        plan_.size = graph_[result].size;
        for (std::size_t node = 0; node < graph_.size(); ++node)
            if (!graph_[node].stage) store(node);

        bool presented = options_.sink == Sink::Native;
        for (const Group& group : cut(graph_, variant, options_, catalogue_)) {
            const bool can_present = group.tuned == nullptr || group.tuned->output == Format::Rgba8;
            const bool presents = !presented && group.nodes.back() == result && can_present;
            add_launch(group, presents);
            retire_buffers(group.nodes.back());
            presented = presented || presents;
        }
        if (!presented) add_launch({}, true);
        if (options_.sink == Sink::Native) plan_.result = buffers_.at(result);
        return std::move(plan_);
    }

private:
    void store(std::size_t index) {
        const Node& node = graph_[index];
        const auto spare =
            std::ranges::find(spare_, BufferLayout{node.size, node.format},
                              [&](std::size_t buffer) { return plan_.buffers[buffer].layout; });
        if (spare != spare_.end()) {
            buffers_[index] = *spare;
            spare_.erase(spare);
            return;
        }
        buffers_[index] = plan_.buffers.size();
        plan_.buffers.push_back(
            {{node.size, node.format}, node.stage ? std::nullopt : std::optional(node.input)});
    }

    /// Frees for reuse the buffers that nothing after `done` reads.
    void retire_buffers(std::size_t done) {
        std::erase_if(buffers_, [&](const auto& entry) {
            const std::size_t node = entry.first;
            const auto reads = [&](const Node& later) { return std::ranges::count(later.inputs, node) > 0; };
            const bool is_dead = graph_[node].stage && node != graph_.size() - 1 &&
                                 std::ranges::none_of(std::span(graph_).subspan(done + 1), reads);
            if (is_dead) spare_.push_back(entry.second);
            return is_dead;
        });
    }

    Argument add_target() {
        if (options_.sink == Sink::SharedImage) return argument::SharedImage{};
        plan_.result = plan_.buffers.size();
        plan_.buffers.push_back({{plan_.size, Format::Rgba8}});
        return argument::Buffer{*plan_.result};
    }

    void add_launch(const Group& group, bool presents) {
        for (const std::size_t node : group.nodes) {
            const bool is_result = node == graph_.size() - 1;
            if (!(is_result ? !presents : is_read_outside(graph_, group.nodes, node))) continue;
            const Node& last = graph_[group.nodes.back()];
            if (graph_[node].size != last.size)
                throw Error("cannot fuse '{}' with '{}': a later stage reads it, and their sizes differ",
                            graph_[node].name, last.name);
            store(node);
        }
        LaunchSite site{graph_, catalogue_, options_, buffers_, group.nodes};
        if (presents) site.target = add_target();
        Launch launch = group.tuned != nullptr ? tuned_launch(*group.tuned, site) : generated_launch(site);
        for (const std::size_t node : group.nodes) launch.stages.push_back(graph_[node].name);
        plan_.launches.push_back(std::move(launch));
    }

    const Graph& graph_;
    const PlanOptions& options_;
    const Catalogue& catalogue_;
    Plan plan_;
    std::map<std::size_t, std::size_t> buffers_;  // by node
    std::vector<std::size_t> spare_;
};

}  // namespace

Names shape_names() {
    return names_of(shapes, &NamedShape::name);
}

Shape shape_named(std::string_view name) {
    return shapes.at(require_name(shape_names(), name, "shape")).shape;
}

Plan make_plan(const Graph& graph, const Variant& variant, const PlanOptions& options,
               const Catalogue& catalogue) {
    return Planner(graph, options, catalogue).plan(variant);
}

}  // namespace cleave
