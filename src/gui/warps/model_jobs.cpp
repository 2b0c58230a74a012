#include "gui/warps/model_jobs.hpp"

#include <utility>

#include "model/model.hpp"

namespace cleave {
namespace {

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

ui::WatchedWarp watched_warp(Engine& engine, const Request& request, const WarpWish& wish,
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
    for (const model::KernelReport& kernel : report.kernels)
        if (!faults.first && !kernel.findings.empty())
            faults.first = {model::warp_of(kernel, kernel.findings[0]), kernel.findings[0].location};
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
