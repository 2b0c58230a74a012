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
        : graph_(graph), options_(options), catalogue_(catalogue), result_(graph.size() - 1) {}

    Plan plan(const Variant& variant) {
        plan_.size = graph_[result_].size;
        bool presented = options_.sink == Sink::Native;
        for (const Group& group : cut(graph_, variant, options_, catalogue_)) {
            const std::size_t last = group.nodes.back();
            const bool can_present = group.tuned != nullptr ? group.tuned->output == Format::Rgba8
                                                            : !graph_[last].pass->is_plain();
            const bool presents = !presented && last == result_ && can_present;
            add_launch(group, presents);
            retire_buffers(last);
            presented = presented || presents;
        }
        if (!presented) present();
        if (options_.sink == Sink::Native) plan_.result = readable(result_).index;
        return std::move(plan_);
    }

private:
    BufferLayout usual_layout(std::size_t node) const { return {graph_[node].size, graph_[node].format}; }

    Slot store(std::size_t node, BufferLayout layout) {
        const bool is_input = !graph_[node].stage;
        Slot slot{plan_.buffers.size(), layout};
        if (const auto spare = std::ranges::find(spare_, layout, &Slot::layout);
            spare != spare_.end() && !is_input) {
            slot = *spare;
            spare_.erase(spare);
        } else {
            plan_.buffers.push_back({layout, is_input ? std::optional(graph_[node].input) : std::nullopt});
        }
        return stored_[node].emplace_back(slot);
    }

    /// A node's pixels in just that layout. An input is uploaded so; anything else is converted.
    Slot in_layout(std::size_t node, BufferLayout layout) {
        const std::vector<Slot>& slots = stored_[node];
        if (const auto slot = std::ranges::find(slots, layout, &Slot::layout); slot != slots.end())
            return *slot;
        const Slot slot = store(node, layout);
        if (graph_[node].stage)
            plan_.launches.push_back(conversion(site(), slots[0], layout, argument::Buffer{slot.index}));
        return slot;
    }

    /// A node's pixels in any buffer of its own format.
    Slot readable(std::size_t node) {
        for (const Slot& slot : stored_[node])
            if (slot.layout.storage != Storage::Image && slot.layout.format == graph_[node].format)
                return slot;
        return in_layout(node, usual_layout(node));
    }

    /// Frees for reuse the buffers that nothing after `done` reads.
    void retire_buffers(std::size_t done) {
        for (auto& entry : stored_) {
            const auto reads = [&](const Node& later) {
                return std::ranges::count(later.inputs, entry.first) > 0;
            };
            if (!graph_[entry.first].stage || entry.first == result_ ||
                std::ranges::any_of(std::span(graph_).subspan(done + 1), reads))
                continue;
            spare_.insert(spare_.end(), entry.second.begin(), entry.second.end());
            entry.second.clear();
        }
    }

    LaunchSite site() const { return {graph_, catalogue_, options_}; }

    /// For a result that its own launch could not write as RGBA8.
    void present() {
        LaunchSite presenting = site();
        presenting.target = add_target(plan_, options_.sink);
        if (!graph_[result_].stage || stored_[result_][0].layout.storage != Storage::Image) {
            presenting.slots[result_] = readable(result_);
            plan_.launches.push_back(generated_launch(presenting));
        } else {
            plan_.launches.push_back(
                conversion(presenting, stored_[result_][0], {plan_.size, Format::Rgba8}, *presenting.target));
        }
    }

    Launch add_plain(std::size_t index) {
        const Node& node = graph_[index];
        std::vector<Slot> inputs;
        for (const auto& [format, storage] : node.pass->input_forms) {
            const std::size_t input = node.inputs[inputs.size()];
            inputs.push_back(in_layout(input, {graph_[input].size, format, storage}));
        }
        return plain_launch(site(), node, inputs,
                            store(index, {node.size, node.format, node.pass->output->storage}), plan_);
    }

    Launch add_pixel_passes(const Group& group, bool presents) {
        LaunchSite here = site();
        here.nodes = group.nodes;
        for (const std::size_t node : group.nodes)
            for (const std::size_t input : graph_[node].inputs)
                if (std::ranges::count(group.nodes, input) == 0)
                    here.slots[input] =
                        group.tuned != nullptr ? in_layout(input, usual_layout(input)) : readable(input);
        const Node& last = graph_[group.nodes.back()];
        for (const std::size_t node : group.nodes) {
            if (!(node == result_ ? !presents : is_read_outside(graph_, group.nodes, node))) continue;
            if (graph_[node].size != last.size)
                throw Error("cannot fuse '{}' with '{}': a later stage reads it, and their sizes differ",
                            graph_[node].name, last.name);
            here.slots[node] = store(node, usual_layout(node));
        }
        if (presents) here.target = add_target(plan_, options_.sink);
        return group.tuned != nullptr ? tuned_launch(*group.tuned, here) : generated_launch(here);
    }

    void add_launch(const Group& group, bool presents) {
        const bool is_plain = group.tuned == nullptr && graph_[group.nodes[0]].pass->is_plain();
        Launch launch = is_plain ? add_plain(group.nodes[0]) : add_pixel_passes(group, presents);
        for (const std::size_t index : group.nodes) {
            const Node& node = graph_[index];
            if (node.name == node.step || index == group.nodes.back()) launch.stages.push_back(node.name);
            if (!node.stage->is_built_in() && launch.origin.empty()) launch.origin = node.pass->origin;
        }
        plan_.launches.push_back(std::move(launch));
    }

    const Graph& graph_;
    const PlanOptions& options_;
    const Catalogue& catalogue_;
    std::size_t result_;
    Plan plan_;
    std::map<std::size_t, std::vector<Slot>> stored_;  // by node; the first is as it was computed
    std::vector<Slot> spare_;
};

}  // namespace

void Launch::cover(Extent wanted, Extent group) {
    group_size = group;
    for (const std::size_t axis : {0, 1})
        items.at(axis) = (wanted.at(axis) + group.at(axis) - 1) / group.at(axis) * group.at(axis);
}

bool Plan::is_animated() const {
    const auto varies = [](const Argument& argument) {
        return std::holds_alternative<argument::Time>(argument) ||
               std::holds_alternative<argument::Frame>(argument);
    };
    return std::ranges::any_of(
        launches, [&](const Launch& launch) { return std::ranges::any_of(launch.arguments, varies); });
}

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
