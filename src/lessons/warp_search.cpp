#include "lessons/warp_search.hpp"

#include <algorithm>

#include "lessons/lesson.hpp"
#include "lessons/warp_steps.hpp"
#include "model/model.hpp"

namespace cleave {
namespace {

/// Returns false if the kernel's counts show that none of its warps has a step on the topic.
bool may_have_step(const model::KernelReport& kernel, std::optional<StepTopic> topic) {
    return (topic != StepTopic::LocalRead && topic != StepTopic::LocalWrite) ||
           kernel.counts.local_accesses > 0;
}

}  // namespace

model::WarpTrace find_warp(Engine& engine, const Request& request, const WarpWish& wish) {
    const auto has_topic = [&](const model::WarpTrace& trace) {
        return !wish.topic || worst_step(trace, *wish.topic);
    };
    // Listing the kernels takes a whole frame of the model, and the first kernel is often the right one.
    model::WarpTrace trace = model::watch_warp(engine, request, wish.choice);
    if (wish.choice.launch || (wish.kernel.empty() ? has_topic(trace) : trace.kernel == wish.kernel))
        return trace;

    model::WarpChoice choice = wish.choice;
    Strings names;
    for (const model::KernelReport& kernel : model::explain(engine, request).kernels) {
        if (kernel.stages.empty()) continue;
        if (!find_name(names, kernel.kernel)) names.push_back(kernel.kernel);
        choice.launch = kernel.launch;
        if (kernel.kernel == wish.kernel || std::ranges::count(kernel.stages, wish.kernel) > 0)
            return model::watch_warp(engine, request, choice);
        if (!wish.kernel.empty() || !may_have_step(kernel, wish.topic)) continue;
        trace = model::watch_warp(engine, request, choice);
        if (has_topic(trace)) return trace;
    }
    if (!wish.kernel.empty()) throw Error("{}", unknown_name("kernel", wish.kernel, names));
    throw Error("warp {} has no {} in any kernel of '{}'", wish.choice.warp, name_of(*wish.topic),
                wish.variant);
}

WarpWish wish_of(const WarpBlock& block, std::size_t variant) {
    return {block.variants.at(variant), block.choice, block.kernels.at(variant), block.topic};
}

std::size_t opening_step(const WarpBlock& block, const model::WarpTrace& trace) {
    if (trace.warp != block.choice.warp)
        throw Error("the kernel '{}' has no warp {}; its last is {}", trace.kernel, block.choice.warp,
                    trace.warps - 1);
    if (block.choice.group && trace.group != block.choice.group)
        throw Error("the kernel '{}' has no such group; its last is {}, {}", trace.kernel,
                    trace.groups[0] - 1, trace.groups[1] - 1);
    if (!block.topic) return 0;
    const std::vector<std::size_t> steps = steps_on(trace, *block.topic);
    if (steps.size() < block.nth.value_or(1))
        throw Error("warp {} of the kernel '{}' has {} step(s) of the kind '{}'", trace.warp, trace.kernel,
                    steps.size(), name_of(*block.topic));
    return block.nth ? steps[*block.nth - 1] : *worst_step(trace, *block.topic);
}

void require_showable_warps(Engine& engine, Request request) {
    const auto& lesson = lesson_info_of(request.chain).lesson;
    if (!lesson) return;
    for (const MarkdownBlock& text : lesson->blocks) {
        if (text.kind != MarkdownBlock::Kind::Warp) continue;
        try {
            const WarpBlock block = parse_warp_block(text.text(), request.chain);
            for (std::size_t i = 0; i < block.variants.size(); ++i) {
                request.variant = block.variants[i];
                opening_step(block, find_warp(engine, request, wish_of(block, i)));
            }
        } catch (const Error& error) {
            throw Error("{}: a warp block has a mistake: {}", lesson->path, error.what());
        }
    }
}

}  // namespace cleave
