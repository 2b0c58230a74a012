#include "engine/checkpoint/fitting.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "chain/values.hpp"

namespace cleave {
namespace {

std::string full_name(const ParameterAddress& address) {
    return address.stage_name + '.' + address.parameter;
}

std::string rate_in_words(double step_rate) {
    return step_rate > 0 ? fmt::format("{}", step_rate) : "\"frame\"";
}

/// Returns why the graph's states cannot take the checkpoint's values, or nothing if they can.
std::optional<std::string> mismatch_of(const Request& request, const Graph& graph) {
    const Checkpoint& checkpoint = *request.resumption->checkpoint;
    const auto states = states_of(graph);
    if (states.empty()) return fmt::format("'{}' is not a simulation", request.chain.name);
    // The chain is searched too, because a variant may run only some of the states.
    for (const CheckpointBuffer& buffer : checkpoint.buffers) {
        const auto is_that_state = [&](const StageUse& use) {
            return use.name == buffer.name && !use.role.next.empty();
        };
        if (buffer.kind == "earlier frame") continue;
        if (buffer.kind != "state")
            return fmt::format("it holds a buffer of the unknown kind '{}'; use a newer release",
                               buffer.kind);
        const bool is_run =
            std::ranges::any_of(states, [&](std::size_t i) { return graph[i].name == buffer.name; });
        if (!is_run && std::ranges::none_of(request.chain.stages, is_that_state))
            return fmt::format("it is from '{}' and holds the state '{}', which '{}' does not have",
                               checkpoint.setup.chain, buffer.name, request.chain.name);
    }
    for (const std::size_t index : states) {
        const Node& state = graph[index];
        if (is_reset(*request.resumption, state.name)) continue;
        const CheckpointBuffer* saved = find_state(checkpoint, state.name);
        if (saved == nullptr)
            return fmt::format("it has no state '{0}'; add --reset {0} to give that its first value",
                               state.name);
        if (saved->size != state.size)
            return fmt::format(
                "its state '{}' is {}x{}, and in this run it is {}x{}; leave out any --size or --set that "
                "changes the size",
                state.name, saved->size.width, saved->size.height, state.size.width, state.size.height);
    }
    return std::nullopt;
}

}  // namespace

SimulationSetup setup_of(const Request& request) {
    // A longer value is a table of numbers, which would be of no use in a message.
    constexpr std::size_t max_value_bytes = 200;
    SimulationSetup setup{request.chain.name, request.sizing, request.step_rate()};
    for (const StageUse& use : request.chain.stages)
        for (std::size_t i = 0; i < use.values.size(); ++i)
            if (std::string text = to_text(use.values[i]); text.size() <= max_value_bytes)
                setup.values[full_name({use.name, use.stage->parameters[i].name})] = std::move(text);
    return setup;
}

std::vector<ParameterAddress> adopt_checkpoint_sizes(Request& request, const Catalogue& catalogue) {
    const Checkpoint& checkpoint = *request.resumption->checkpoint;
    if (!request.sizing.exact) request.sizing = checkpoint.setup.sizing;
    std::vector<ParameterAddress> changed;
    if (!mismatch_of(request, graph_of(request, catalogue))) return changed;
    for (const ParameterAddress& address : parameters_in_sizes(request.chain)) {
        const auto saved = checkpoint.setup.values.find(full_name(address));
        Value* value = request.chain.value_at(address);
        if (saved == checkpoint.setup.values.end() || value == nullptr || to_text(*value) == saved->second ||
            !std::holds_alternative<double>(*value))
            continue;
        try {
            *value = request.chain.parameter_at(address).parse(saved->second);
        } catch (const Error& error) {
            throw CheckpointMismatch("cannot resume from {}: it needs {} = {}, but {}", checkpoint.file,
                                     saved->first, saved->second, error.what());
        }
        changed.push_back(address);
    }
    return changed;
}

void require_checkpoint_fits(const Request& request, const Graph& graph) {
    const Strings states = strings_of(states_of(graph), [&](std::size_t i) { return graph[i].name; });
    for (const std::string& name : request.resumption->reset)
        if (!states.empty()) require_name(states, name, "state");
    if (const auto mismatch = mismatch_of(request, graph))
        throw CheckpointMismatch("cannot resume from {}: {}", request.resumption->checkpoint->file,
                                 *mismatch);
}

const CheckpointBuffer* find_state(const Checkpoint& checkpoint, const std::string& name) {
    const auto found = std::ranges::find_if(checkpoint.buffers, [&](const CheckpointBuffer& buffer) {
        return buffer.kind == "state" && buffer.name == name;
    });
    return found != checkpoint.buffers.end() ? &*found : nullptr;
}

bool is_reset(const Resumption& resumption, const std::string& state) {
    return std::ranges::count(resumption.reset, lower_case(state), lower_case) > 0;
}

Diagnostics differences_from(const Checkpoint& checkpoint, const SimulationSetup& setup) {
    constexpr std::size_t max_listed = 4;
    Strings differences;
    if (checkpoint.setup.step_rate != setup.step_rate)
        differences.push_back(fmt::format("rate = {} (now {})", rate_in_words(checkpoint.setup.step_rate),
                                          rate_in_words(setup.step_rate)));
    for (const auto& [name, saved] : checkpoint.setup.values)
        if (const auto now = setup.values.find(name); now != setup.values.end() && now->second != saved)
            differences.push_back(fmt::format("{} = {} (now {})", name, saved, now->second));
    if (differences.empty()) return {};
    if (const std::size_t count = differences.size(); count > max_listed) {
        differences.resize(max_listed - 1);
        differences.push_back(fmt::format("and {} more", count - differences.size()));
    }
    return {warning_at(std::nullopt, fmt::format("{} was made with other values: {}", checkpoint.file,
                                                 fmt::join(differences, ", ")))};
}

}  // namespace cleave
