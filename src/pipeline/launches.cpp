#include "pipeline/launches.hpp"

#include "core/error.hpp"

namespace cleave {
namespace {

using Arguments = std::map<std::string, Argument>;

void add_parameters(const LaunchSite& site, const Node& node, Arguments& known) {
    for (std::size_t i = 0; i < node.values.size(); ++i) {
        const std::string& name = node.stage->parameters[i].name;
        const Argument& value = known[name] = site.value(node, i);
        if (const auto* table = std::get_if<argument::Table>(&value))
            known[name + "_size"] = static_cast<int>(table->entries->size());
    }
}

}  // namespace

Argument LaunchSite::value(const Node& node, std::size_t parameter) const {
    const Value& value = node.values[parameter];
    if (const auto* table = std::get_if<std::string>(&value))
        return argument::Table{*table, &catalogue.table(*table)};
    if (node.stage->parameters[parameter].type == Parameter::Type::Int)
        return static_cast<int>(std::get<double>(value));
    return static_cast<float>(std::get<double>(value));
}

std::string LaunchSite::switches() const {
    std::string text;
    if (options.shape.portable) text += "#define PORTABLE\n";
    if (target && std::holds_alternative<argument::SharedImage>(*target)) text += "#define TARGET_IS_IMAGE\n";
    return text;
}

Launch tuned_launch(const TunedKernel& tuned, const LaunchSite& site) {
    const std::size_t input = site.graph[site.nodes[0]].inputs[0];
    const Size from = site.graph[input].size, size = site.graph[site.last()].size;
    Arguments known{{"in", argument::Buffer{site.buffers.at(input)}},
                    {"in_width", from.width},
                    {"in_height", from.height},
                    {"in_pitch", site.pitch(input)},
                    {"out", site.target ? *site.target : argument::Buffer{site.buffers.at(site.last())}},
                    {"out_pitch", site.pitch(site.last())},
                    {"width", size.width},
                    {"height", size.height}};
    Variables variables{{"width", size.width}, {"height", size.height}};
    for (const std::size_t node : site.nodes) {
        add_parameters(site, site.graph[node], known);
        variables.merge(site.graph[node].variables());
    }

    Launch launch{{}, tuned.entry.name, site.switches() + tuned.source, true};
    for (const FunctionArgument& argument : tuned.entry.arguments) {
        const auto found = known.find(argument.name);
        if (found == known.end())
            throw Error(
                "{}: {}", argument.origin,
                unknown_name("argument", argument.name, names_of(known, &Arguments::value_type::first)));
        launch.arguments.push_back(found->second);
    }
    for (const std::size_t axis : {0, 1}) {
        launch.groups.at(axis) = tuned.groups.at(axis).evaluate(variables);
        launch.group_size.at(axis) = tuned.group_size.at(axis).evaluate(variables);
    }
    return launch;
}

}  // namespace cleave
