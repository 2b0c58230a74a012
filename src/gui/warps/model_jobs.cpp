#include "gui/warps/model_jobs.hpp"

#include <algorithm>
#include <utility>

#include "gui/warps/warp_steps.hpp"
#include "model/model.hpp"

namespace cleave {
namespace {

/// Returns false if the kernel's counts show that none of its warps has a step on the topic.
bool may_have_step(const model::KernelReport& kernel, std::optional<StepTopic> topic) {
    return (topic != StepTopic::LocalRead && topic != StepTopic::LocalWrite) ||
           kernel.counts.local_accesses > 0;
}

model::WarpTrace find_warp(Engine& engine, const Request& request, const ui::WarpWish& wish) {
    const auto has_topic = [&](const model::WarpTrace& trace) {
        return !wish.topic || ui::worst_step(trace, *wish.topic);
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

std::string text_of_file(const std::string& file, const model::WarpTrace& trace, const Catalogue& catalogue,
                         const SourceTexts& texts) {
    if (file == "<generated>") return std::string(trace.source.text());
    try {
        const auto open = texts.find(source_key(file));
        return open != texts.end() ? open->second : catalogue.read(file);
    } catch (const Error&) {
        return {};  // A #line directive may name any file. Its steps are still worth showing.
    }
}

ui::WatchedWarp watched_warp(Engine& engine, const Request& request, const ui::WarpWish& wish,
                             const SourceTexts& texts) {
    ui::WatchedWarp watched{wish, find_warp(engine, request, wish)};
    for (const model::WarpStep& step : watched.trace.steps) {
        const auto [source, is_new] = watched.sources.try_emplace(step.location.file);
        if (!is_new) continue;
        source->second.buffer =
            TextBuffer(text_of_file(source->first, watched.trace, engine.catalogue(), texts));
        source->second.spans = opencl_syntax(source->second.buffer.text());
    }
    return watched;
}

ui::FrameCounts counts_in(model::Report report) {
    ui::FrameCounts counts{std::move(report.kernels)};
    for (const model::KernelReport& kernel : counts.kernels) {
        for (const model::LineReport& line : kernel.lines) {
            const auto [place, is_new] =
                counts.lines[source_key(line.location.file)].try_emplace(line.location.line);
            ui::LineCounts& sum = place->second;
            if (is_new || (sum.advice.empty() && !line.advice.empty()))
                sum = {sum.counts, line.advice, kernel.launch, line.location};
            sum.counts += line.counts;
        }
    }
    return counts;
}

Diagnostics with_source_keys(Diagnostics diagnostics) {
    for (Diagnostic& diagnostic : diagnostics)
        if (diagnostic.location) diagnostic.location->file = source_key(diagnostic.location->file);
    return diagnostics;
}

ui::FrameFaults faults_in(const model::Report& report) {
    ui::FrameFaults faults{.not_checked = with_source_keys(report.not_checked())};
    for (const model::Finding& finding : report.findings()) {
        SourceLocation place = finding.location;
        faults.findings.push_back(warning_at(place, finding.message));
        if (place.file.starts_with(built_in_prefix)) place.file.erase(0, place.file.rfind('/') + 1);
        faults.messages.push_back(warning_at(place, finding.message).text());
    }
    faults.findings = with_source_keys(std::move(faults.findings));
    return faults;
}

}  // namespace

ModelAnswer answer_to(const ModelJob& job, Engine& engine, const Request& request, const SourceTexts& texts) {
    if (job.kind == ModelJob::Kind::Counts) return counts_in(model::explain(engine, request));
    if (job.kind == ModelJob::Kind::Faults) return faults_in(model::find_faults(engine, request));
    return std::make_shared<const ui::WatchedWarp>(watched_warp(engine, request, job.wish, texts));
}

ModelAnswer failure_of(const ModelJob& job, const Error& error) {
    if (job.kind == ModelJob::Kind::Counts) return ui::FrameCounts{};
    if (job.kind == ModelJob::Kind::Faults)
        return ui::FrameFaults{
            .not_checked = with_source_keys(
                {warning_at(error.location(), "the model has not checked the kernels: " + error.message())})};
    return std::make_shared<const ui::WatchedWarp>(ui::WatchedWarp{.wish = job.wish, .error = error.what()});
}

}  // namespace cleave
