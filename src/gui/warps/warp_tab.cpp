#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "gui/shortcuts.hpp"
#include "gui/warps/warp_parts.hpp"
#include "gui/warps/warp_words.hpp"
#include "gui/warps/warps.hpp"
#include "gui/widgets/numbers.hpp"
#include "lessons/warp_steps.hpp"

namespace cleave::ui {
namespace {

/// A Jump goes to the next step of one kind.
struct Jump {
    model::WarpStep::Kind kind;
    std::string_view label, key;
    KeyCommand command;
};

constexpr auto jumps = std::to_array<Jump>({
    {model::WarpStep::Kind::Branch, "Branch", "y", KeyCommand::NextBranch},
    {model::WarpStep::Kind::Access, "Access", "j", KeyCommand::NextAccess},
    {model::WarpStep::Kind::Barrier, "Barrier", "z", KeyCommand::NextBarrier},
});

constexpr float jump_width = 64;

const model::KernelReport* report_on(const ModelResults& results, std::optional<std::size_t> launch) {
    const auto& kernels = results.counts.kernels;
    const auto found = std::ranges::find(kernels, launch, &model::KernelReport::launch);
    return found != kernels.end() ? &*found : nullptr;
}

/// Returns the launch that the user has chosen, or else the one that the model chose.
std::optional<std::size_t> launch_of(const WarpSelection& selection) {
    const auto& shown = selection.cursor.shown;
    if (selection.choice.launch || !shown || !shown->error.empty()) return selection.choice.launch;
    return shown->trace.launch;
}

void kernel_menu(const ModelResults& results, WarpSelection& selection) {
    const auto& kernels = results.counts.kernels;
    Strings labels = strings_of(kernels, [&](const model::KernelReport& kernel) {
        const bool is_ambiguous =
            std::ranges::count(kernels, kernel.kernel, &model::KernelReport::kernel) > 1;
        return is_ambiguous ? fmt::format("{} (launch {})", kernel.kernel, kernel.launch + 1) : kernel.kernel;
    });
    const model::KernelReport* report = report_on(results, launch_of(selection));
    if (labels.empty() && selection.cursor.shown) labels.push_back(selection.cursor.trace().kernel);
    ImGui::AlignTextToFramePadding();
    text("Kernel", colour::dim);
    ImGui::SameLine();
    ImGui::SetNextItemWidth(std::min(px(180), ImGui::GetContentRegionAvail().x));
    const auto picked = drop_down(labels, report != nullptr ? report - kernels.data() : 0);
    if (picked && *picked < kernels.size()) selection.choice = {kernels[*picked].launch};
}

/// Draws a slider for an index below `count`. Returns the index if the user has changed it.
std::optional<std::size_t> index_slider(std::string_view name, std::size_t index, std::size_t count,
                                        std::string_view help) {
    const ScopedId id(name);
    ImGui::SetNextItemWidth(px(64));
    const auto last = static_cast<double>(count - 1);
    const auto moved = slider(std::min(static_cast<double>(index), last), {0, std::max(1.0, last)}, true);
    tooltip(help);
    return moved ? std::optional(static_cast<std::size_t>(std::min(*moved, last))) : std::nullopt;
}

void group_and_warp(WarpSelection& selection) {
    const model::WarpTrace& trace = selection.cursor.trace();
    model::WarpChoice& choice = selection.choice;
    same_line_if_fits(px(216), px(16));
    ImGui::AlignTextToFramePadding();
    text("Work-group", colour::dim);
    const std::string help = fmt::format("The launch has {} work-groups, each of {} work-items.",
                                         fmt::join(trace.groups, "×"), fmt::join(trace.group_size, "×"));
    for (std::size_t axis = 0; axis < (trace.groups[1] > 1 ? 2U : 1U); ++axis) {
        Extent group = choice.group.value_or(trace.group);
        ImGui::SameLine(0, px(axis == 0 ? 8 : 4));
        const auto index =
            index_slider(axis == 0 ? "across" : "down", group.at(axis), trace.groups.at(axis), help);
        group.at(axis) = index.value_or(0);
        if (index) choice.group = group;
    }
    same_line_if_fits(px(108), px(16));
    ImGui::AlignTextToFramePadding();
    text("Warp", colour::dim);
    ImGui::SameLine();
    choice.warp = index_slider("warp", choice.warp, trace.warps,
                               fmt::format("A warp is 32 work-items that run in step. This group has {}.",
                                           counted(trace.warps, "warp")))
                      .value_or(choice.warp);
}

std::string counted_part(const model::KernelReport& report) {
    if (report.not_checked) return "as far as the model got";
    if (!report.is_sampled()) return "in the whole kernel";
    return fmt::format("in {} of the kernel's {} work-groups", report.groups_run, report.groups);
}

void kernel_counts(const model::KernelReport* report) {
    for (const CountInWords& count : counts_in_words(report != nullptr ? report->counts : model::Counts{})) {
        const bool is_known = report != nullptr && count.applies;
        ImGui::BeginGroup();
        text(count.name, colour::dim);
        ImGui::SameLine(0, px(6));
        bold(is_known ? count.value : "–", is_known && count.is_poor() ? colour::warning : colour::text);
        ImGui::EndGroup();
        tooltip(count.meaning);
        ImGui::SameLine(0, px(16));
    }
    text(shortened(report != nullptr ? counted_part(*report) : "", ImGui::GetContentRegionAvail().x),
         colour::dim);
}

/// Draws the first few faults in the kernel, and returns whether it has any. A click on one goes to its line.
bool finding_rows(const model::KernelReport* report, WarpSelection& selection) {
    constexpr std::size_t most_rows = 2;
    std::vector<model::Finding> findings = selection.cursor.trace().findings;
    if (report != nullptr)
        for (const model::Finding& finding : report->findings) model::add_if_new(findings, finding);
    findings.resize(std::min(findings.size(), most_rows));
    for (const model::Finding& finding : findings) {
        const std::string words = fmt::format("{}: {}", finding.location.short_text(), finding.message);
        const ScopedId id(words);
        const ImVec2 size{std::max(1.0f, ImGui::GetContentRegionAvail().x), ImGui::GetTextLineHeight()};
        if (blank_button("finding", size)) {
            if (report != nullptr) selection.choice = model::warp_of(*report, finding);
            selection.sought = finding.location;
        }
        tooltip(words);
        draw_text(ImGui::GetItemRectMin(), shortened(words, size.x), colour::error);
    }
    return !findings.empty();
}

/// Draws what to do about the kernel: mend its faults, or else follow the advice. Two lines are kept for
/// this, so that nothing moves when it comes.
void kernel_advice(const model::KernelReport* report, WarpSelection& selection) {
    const float below =
        ImGui::GetCursorPosY() + 2 * ImGui::GetTextLineHeight() + ImGui::GetStyle().ItemSpacing.y;
    const bool has_faults = finding_rows(report, selection);
    if (report != nullptr && report->not_checked)
        wrapped_text(report->not_checked->location
                         ? fmt::format("Line {}: {}", report->not_checked->location->line,
                                       report->not_checked->message)
                         : report->not_checked->message,
                     colour::dim);
    else if (report != nullptr && !has_faults)
        wrapped_text(report->advice);
    ImGui::SetCursorPosY(std::max(below, ImGui::GetCursorPosY()));
}

void jump_buttons(WarpCursor& cursor) {
    ImGui::SameLine(0, px(16));
    text("Next", colour::dim);
    for (const Jump& jump : jumps) {
        const auto step = next_step(cursor.trace(), cursor.step, jump.kind);
        ImGui::SameLine(0, px(&jump == jumps.data() ? 8 : 4));
        if (step) {
            if (chip(jump.label, false, px(jump_width))) cursor.go_to(*step);
        } else {
            ImGui::Dummy({px(jump_width), ImGui::GetFrameHeight()});
            const ImVec2 low = ImGui::GetItemRectMin();
            draw_text({low.x + (px(jump_width) - text_width(jump.label)) / 2, low.y + px(2)}, jump.label,
                      colour::faint);
        }
        tooltip(step ? hint(jump.command) : "This warp has no " + lower_case(jump.label));
    }
}

/// Draws the source beside the diagram or, in a narrow drawer, the current line above it.
void source_and_diagram(WarpCursor& cursor) {
    const ImVec2 available = ImGui::GetContentRegionAvail();
    const float height = std::max(px(170), available.y - ImGui::GetFrameHeightWithSpacing() - px(4));
    if (available.x < px(600)) {
        source_line(cursor, available.x);
        return warp_diagram(cursor, {available.x, height - ImGui::GetFrameHeightWithSpacing()});
    }
    const float diagram =
        std::floor(std::min(available.x / 2, px(640)) / model::warp_size) * model::warp_size;
    source_listing(cursor, {available.x - diagram - px(16), height});
    ImGui::SameLine(0, px(16));
    warp_diagram(cursor, {diagram, height});
}

}  // namespace

void warp_tab(const PanelContent& content, LayoutState& layout) {
    const ModelResults& results = content.model_results;
    WarpSelection& selection = layout.warps.selections[content.variant];
    WarpCursor& cursor = selection.cursor;
    // An edit may have taken the chosen launch away.
    if (selection.choice.launch && !results.counts.kernels.empty() &&
        report_on(results, selection.choice.launch) == nullptr)
        selection.choice = {};
    // Until the user chooses a warp or a step, a fault is the most useful thing to show.
    if (results.faults.first && selection.choice == model::WarpChoice{} && cursor.step == 0 &&
        !selection.sought) {
        selection.choice = results.faults.first->warp;
        selection.sought = results.faults.first->location;
    }
    layout.warps.query.wants_counts = true;
    const bool is_current =
        follow_wish(cursor, {content.variant, selection.choice}, results, layout.warps.query);
    if (const auto line = is_current ? std::exchange(selection.sought, std::nullopt) : std::nullopt)
        cursor.go_to(worst_step(cursor.trace(), *line).value_or(cursor.step));
    if (!cursor.shown || !results.obstacle.empty()) return explain_missing_steps(cursor, results);

    const model::KernelReport* report = report_on(results, launch_of(selection));
    kernel_menu(results, selection);
    if (cursor.shown->error.empty()) group_and_warp(selection);
    if (!is_current && ImGui::GetItemRectMax().x + px(96) < ImGui::GetWindowPos().x + ImGui::GetWindowWidth())
        text_at_right("Updating…", 0, colour::dim);
    if (!cursor.has_steps()) return explain_missing_steps(cursor, results);
    kernel_counts(report);
    kernel_advice(report, selection);
    if (const auto& stopped = cursor.trace().stopped;
        stopped && cursor.step + 1 == cursor.trace().steps.size())
        wrapped_text("The steps end here, before the kernel does: " + stopped->message, colour::warning);
    ImGui::Separator();
    source_and_diagram(cursor);
    ImGui::Spacing();
    const float jumps_width = px(32 + 3 * jump_width) + text_width("Next");
    const bool has_room = ImGui::GetContentRegionAvail().x > jumps_width + px(220);
    step_controls(cursor, has_room ? jumps_width : 0);
    if (has_room) jump_buttons(cursor);
}

bool open_warp_tab(LayoutState& layout) {
    const bool was_open = layout.panels_shown && layout.drawer.shows(Instrument::Warp);
    layout.panels_shown = layout.drawer.shown = true;
    layout.drawer.instrument = Instrument::Warp;
    return was_open;
}

void watch_line(const PanelContent& content, LayoutState& layout, const LineCounts& line) {
    WarpSelection& selection = layout.warps.selections[content.variant];
    if (launch_of(selection) != line.launch) selection.choice = {line.launch};
    selection.sought = line.location;
    open_warp_tab(layout);
}

void handle_warp_key(const std::string& key, const PanelContent& content, LayoutState& layout) {
    WarpCursor& cursor = layout.warps.selections[content.variant].cursor;
    if (!open_warp_tab(layout) || !cursor.has_steps()) return;
    if (const auto jump = std::ranges::find(jumps, key, &Jump::key); jump != jumps.end())
        cursor.go_to(next_step(cursor.trace(), cursor.step, jump->kind).value_or(cursor.step));
    if (key == "[" && cursor.step > 0) cursor.go_to(cursor.step - 1);
    if (key == "]" && cursor.step + 1 < cursor.trace().steps.size()) cursor.go_to(cursor.step + 1);
}

}  // namespace cleave::ui
