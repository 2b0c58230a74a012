#include "debugger/rewritten_passes.hpp"

#include <algorithm>
#include <utility>

#include "core/error.hpp"

namespace cleave {
namespace {

using PassBinding = Pass::Binding;

template <typename Key>
Key key_of_rewriting(const Pass& pass, const Rewriting& rewriting) {
    const ShownVariable variable = rewriting.variable.value_or(ShownVariable{});
    return key_of<Key>(pass.key(), pass.function().name, rewriting.file, rewriting.variable.has_value(),
                       variable.line, variable.name, rewriting.pixel, rewriting.hides_transparent,
                       rewriting.has_own_work_size);
}

/// Makes a call run another pass. The planner leaves a call alone that has a driver's stage already.
void use_pass(PassCall& call, Pass pass) {
    Stage stage = *call.stage;
    stage.passes = {std::make_shared<const Pass>(std::move(pass))};
    call.driver_stage = std::make_shared<const Stage>(std::move(stage));
    call.pass = &call.driver_stage->last();
}

Pass pass_with_source(Pass pass, const std::shared_ptr<const TracedSource>& source) {
    pass.file = {source, &source->request};
    pass.module = source->module;
    pass.function_index = source->entry;
    pass.source_key = key_of<CodeKey>(pass.source_key, source->request);
    pass.on_cpu.reset();
    return pass;
}

/// The planner knows some stages by their names, and would replace them with kernels of its own.
void use_traced_pass(PassCall& call, Pass pass) {
    Stage renamed = *call.stage;
    renamed.name = copy_name(renamed.name);
    call.stage = std::make_shared<const Stage>(std::move(renamed));
    call.signature = key_of<SignatureKey>(call.signature, pass.key());
    use_pass(call, std::move(pass));
}

/// Binds the three arguments that a rewritten kernel has gained.
void bind_further_arguments(Pass& pass, PassBinding result, const KernelUsage::Argument& usage) {
    pass.bindings.insert(pass.bindings.end(), {result, {PassBinding::Width}, {PassBinding::Height}});
    pass.usage.arguments.insert(pass.usage.arguments.end(), {usage, {}, {}});
}

/// Makes the variable's picture the kernel's output. Its own output becomes scratch memory.
void output_variable(Pass& pass) {
    const std::size_t output = *pass.argument_with({PassBinding::Output});
    pass.bindings[output] = {PassBinding::Scratch, pass.scratch.size()};
    pass.scratch.push_back({pass.function().arguments[output].name, 0, false, pass.output});
    bind_further_arguments(pass, {PassBinding::Output}, KernelUsage::Argument(pass.usage.arguments[output]));
    pass.output = PictureForm{Format::Data4};
}

}  // namespace

PassCall RewrittenPasses::call_of(const Graph& graph, TracedNode node) {
    PassCall call = code_.for_driver({graph[node.index]})[0].call();
    if (!call.host.empty())
        throw Error("'{}' runs as C++ on the host, so it cannot be traced.", graph[node.index].name);
    if (!node.uses_cpu_kernel || !call.pass->on_cpu) return call;
    LaunchSettings settings = call.pass->on_cpu->launch_settings;
    settings.buffers.insert(call.launch_settings.buffers.begin(), call.launch_settings.buffers.end());
    settings.in_place = call.launch_settings.in_place;
    if (!settings.clear) settings.clear = call.launch_settings.clear;
    call.launch_settings = std::move(settings);
    call.pass = call.pass->on_cpu.get();
    return call;
}

Rewriting RewrittenPasses::rewriting_for(const Graph& graph, const Node& node,
                                         const std::string& file) const {
    const bool follows_input = !node.pass().is_plain() && !node.inputs.empty();
    return {.file = file,
            .pixel = follows_input ? pixel_format(graph[node.inputs[0]].format) : Format::Float4,
            .hides_transparent = node.pass().member.empty() && channels_of(node.format) == 1,
            .has_own_work_size = node.call().launch_settings.work_size.has_value(),
            .most_counts = most_counts_};
}

std::shared_ptr<const TracedSource> RewrittenPasses::source_for(const Pass& pass,
                                                                const Rewriting& rewriting) {
    constexpr std::size_t max_sources = 32;
    const auto key = key_of_rewriting<Key>(pass, rewriting);
    if (const auto known = sources_.find(key); known != sources_.end()) return known->second;
    auto source = std::make_shared<const TracedSource>(traced_source(pass, rewriting, code_.catalogue()));
    if (sources_.size() == max_sources) sources_.clear();
    return sources_[key] = std::move(source);
}

// The pass keeps its keys, so that an export or a checkpoint still continues the window's simulation. That is
// safe because one engine never runs both forms.
Pass RewrittenPasses::silenced(Pass pass) {
    if (pass.on_cpu) pass.on_cpu = std::make_shared<const Pass>(silenced(*pass.on_cpu));
    ParseRequest request = *pass.file;
    request.source = code_.catalogue().engine_source("debugger/quiet.h") + request.source;
    const auto module = code_.catalogue().parser().parse(request);
    const auto entry = module->find_entry(pass.function().name);
    if (!entry || (typed::has_errors(module->diagnostics_for(*entry)) &&
                   !typed::has_errors(pass.module->diagnostics_for(pass.function_index))))
        return pass;
    pass.file = std::make_shared<const ParseRequest>(std::move(request));
    pass.module = module;
    pass.function_index = *entry;
    return pass;
}

void RewrittenPasses::silence(Graph& graph) {
    for (Node& node : graph) {
        if (!node.is_users_stage() || node.call().driver_stage ||
            node.pass().file->source.find("printf") == std::string::npos)
            continue;
        node = code_.for_driver({node})[0];
        if (node.pass().may_call("printf") || (node.pass().on_cpu && node.pass().on_cpu->may_call("printf")))
            use_pass(node.call(), silenced(node.pass()));
    }
}

bool RewrittenPasses::knows(const Graph& graph, TracedNode node, const std::string& file) {
    return sources_.contains(
        key_of_rewriting<Key>(*call_of(graph, node).pass, rewriting_for(graph, graph[node.index], file)));
}

std::shared_ptr<const TracedSource> RewrittenPasses::append_traced(Graph& graph, TracedNode node,
                                                                   const std::string& file) {
    const Rewriting rewriting = rewriting_for(graph, graph[node.index], file);
    PassCall& call = graph[append_copy(graph, node.index)].call();
    call = call_of(graph, {graph.size() - 1, node.uses_cpu_kernel});
    auto source = source_for(*call.pass, rewriting);
    Pass pass = pass_with_source(*call.pass, source);
    if (pass.is_plain()) {
        bind_further_arguments(pass, {PassBinding::Scratch, pass.scratch.size()}, {});
        pass.scratch.push_back({"cleave_result", sizeof(std::uint32_t), false});
        call.launch_settings.buffers["cleave_result"] = {std::to_string(source->layout.words)};
    } else {
        pass.bindings.push_back({PassBinding::Parameter, pass.parameters.size()});
        pass.parameters.push_back({.name = "cleave_log",
                                   .type = Parameter::Type::Text,
                                   .default_value = std::string(),
                                   .has_stated_default = true});
        call.values.emplace_back(std::string());
    }
    use_traced_pass(call, std::move(pass));
    return source;
}

void RewrittenPasses::append_variable(Graph& graph, TracedNode node, const ShownVariable& variable,
                                      const std::string& name) {
    Rewriting rewriting = rewriting_for(graph, graph[node.index], variable.file);
    rewriting.variable = variable;
    const std::size_t index = append_copy(graph, node.index);
    Node& copy = graph[index];
    PassCall& call = copy.call() = call_of(graph, {index, node.uses_cpu_kernel});
    if (call.launch_settings.in_place.value_or(false) && !variable.name.empty())
        throw Error("'{}' works in place, so its variables cannot be shown as pictures.",
                    graph[node.index].name);
    call.launch_settings.in_place.reset();
    const auto source = source_for(*call.pass, rewriting);
    Pass pass = pass_with_source(*call.pass, source);
    if (pass.is_plain()) output_variable(pass);
    pass.returns = copy.format = Format::Data4;
    pass.member.clear();
    pass.range.reset();
    pass.keeps_range = pass.keeps_depth = false;
    call.launch_settings.clear = true;
    use_traced_pass(call, std::move(pass));
    copy.precision = Precision::Full;
    copy.units = {};

    const NumberType& type = source->shown_type;
    const auto last =
        code_.catalogue().stage(std::string(built_in_prefix) + "kernels/engine/debugger/variable.cl");
    graph.push_back({.name = name,
                     .stage_name = name,
                     .source = PassCall{.stage = last, .pass = &last->last()},
                     .inputs = {index},
                     .size = copy.size,
                     .format = float_format(type.is_rgba8 ? 4 : static_cast<int>(type.count), true),
                     .outer_stage = name});
}

}  // namespace cleave
