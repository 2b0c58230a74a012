#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>
#include <deque>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "gui/panels/panels.hpp"
#include "gui/widgets/widgets.hpp"

namespace cleave::ui {
namespace {

constexpr float history_height = 50, bar_height = 8;
constexpr std::size_t max_kernel_rows = 6;  // The list scrolls if there are more kernels than this.
constexpr std::string_view unmeasured = "–";

double median(const RecentSamples& samples) {
    return samples.summary().value_or(SampleSummary{}).median;
}

float column_width() {
    const ScopedFont mono(FontFace::Mono);
    return text_width("00.0 ms") + px(12);
}

void timings_heading(std::string_view title, std::string_view value, std::string_view help) {
    {
        const ScopedFont bold(FontFace::Bold);
        text(title);
    }
    tooltip(help);
    const ScopedFont mono(FontFace::Mono);
    text_at_right(value, 0);
}

void timing_row(ImU32 colour, const std::string& name, std::string_view help, const RecentSamples& samples) {
    const float column = column_width();
    swatch(colour);
    text(shortened(name, ImGui::GetContentRegionAvail().x - 2 * column + px(8)));
    tooltip(help);
    const ScopedFont mono(FontFace::Mono);
    const auto summary = samples.summary();
    text_at_right(summary ? format_duration(summary->median) : unmeasured, column);
    text_at_right(summary ? format_duration(summary->p99) : unmeasured, 0, colour::dim);
}

std::string short_label(const KernelTimings& kernel) {
    const Strings& stages = kernel.stages;
    const std::string label =
        stages.size() > 2 ? fmt::format("{} → {}", stages.front(), stages.back()) : kernel.label();
    return kernel.launches > 1 ? fmt::format("{} ×{}", label, kernel.launches) : label;
}

void stacked_bar(const PanelContent& content, double total) {
    const ImVec2 low = ImGui::GetCursorScreenPos();
    const ImVec2 size{ImGui::GetContentRegionAvail().x, px(bar_height)};
    ImGui::Dummy(size);
    ImDrawList* canvas = ImGui::GetWindowDrawList();
    if (total <= 0) return canvas->AddRectFilled(low, {low.x + size.x, low.y + size.y}, colour::field, px(2));
    float x = low.x;
    for (const KernelTimings& kernel : content.timings.kernels) {
        const float width = size.x * static_cast<float>(median(kernel.ms) / total);
        canvas->AddRectFilled({x, low.y}, {x + std::max(1.0f, width - 1), low.y + size.y},
                              kernel_colour(content, kernel.stages), px(2));
        x += width;
    }
}

/// Draws the frame times as bars, with the newest at the right. The chart's height is always 2.5 times the
/// budget.
void frame_history(const PanelContent& content) {
    const ImVec2 low = ImGui::GetCursorScreenPos();
    const ImVec2 size{ImGui::GetContentRegionAvail().x, px(history_height)};
    const float bottom = low.y + size.y, right = low.x + size.x;
    ImGui::Dummy(size);
    tooltip(fmt::format("Wall time of each frame. The line is the budget, {}.",
                        format_duration(content.budget_ms)));
    ImDrawList* canvas = ImGui::GetWindowDrawList();
    canvas->AddRectFilled(low, {right, bottom}, colour::field);

    const auto height = [&](double ms) {
        return size.y * static_cast<float>(std::min(1.0, ms / (2.5 * content.budget_ms)));
    };
    const std::deque<double>& frames = content.frame_history.values();
    constexpr std::size_t frames_per_bar = 2;
    float x = right;
    for (std::size_t end = frames.size(); end > 0 && x - px(3) >= low.x;
         end -= std::min(end, frames_per_bar)) {
        const double worst = std::max(frames[end - 1], frames[end - std::min(end, frames_per_bar)]);
        // Frames that are paced to the budget jitter around it, so a frame up to 10% over does not count as
        // late.
        const ImU32 colour = worst > 2 * content.budget_ms     ? colour::error
                             : worst > 1.1 * content.budget_ms ? colour::warning
                                                               : colour::good;
        canvas->AddRectFilled({x - px(2), bottom - std::max(1.0f, height(worst))}, {x, bottom}, colour);
        x -= px(3);
    }
    const float line = bottom - height(content.budget_ms);
    canvas->AddRectFilled({low.x, line - 1}, {right, line}, colour::dim);
}

std::string kernel_help(const KernelTimings& kernel) {
    if (kernel.kind == CommandKind::Host) return fmt::format("{}, in C++ on the host", kernel.label());
    if (kernel.kind == CommandKind::Transfer) return "A copy between the host's memory and the device's";
    std::string help = fmt::format("{}, in the kernel {}", kernel.label(), kernel.kernel);
    if (kernel.launches > 1)
        help += fmt::format("\nThe time is for all {} of its launches in a frame.", kernel.launches);
    if (kernel.slices > 1) help += fmt::format("\nA launch is cut into {} slices.", kernel.slices);
    return help;
}

/// Returns the kernels in the order to list them. If the list scrolls, the costliest come first. Times are
/// rounded to a power of two for this, so that rows seldom change places.
std::vector<const KernelTimings*> in_order_shown(const std::vector<KernelTimings>& kernels) {
    std::vector<std::pair<int, const KernelTimings*>> ranked(kernels.size());
    for (std::size_t i = 0; i < kernels.size(); ++i)
        ranked[i] = {kernels.size() > max_kernel_rows ? -std::ilogb(median(kernels[i].ms) + 1e-6) : 0,
                     &kernels[i]};
    std::ranges::sort(ranked);
    std::vector<const KernelTimings*> order(kernels.size());
    for (std::size_t i = 0; i < kernels.size(); ++i) order[i] = ranked[i].second;
    return order;
}

void load_line(const PanelContent& content) {
    const float available = ImGui::GetContentRegionAvail().x;
    const auto& kernels = content.timings.kernels;
    const auto has_obstacle = [](const KernelTimings& kernel) { return kernel.lanes_obstacle.has_value(); };
    if (const auto slow = std::ranges::find_if(kernels, has_obstacle); slow != kernels.end()) {
        const SourceLocation& place = *slow->lanes_obstacle->location;
        text(shortened("Not in lanes: " + place.short_text(), available), colour::warning);
        return tooltip(fmt::format("At {}, {}.", place.text(), slow->lanes_obstacle->message));
    }
    if (const auto whole = std::ranges::find(kernels, true, &KernelTimings::is_too_long);
        whole != kernels.end()) {
        text(shortened(fmt::format("Cannot be sliced: {}", whole->label()), available), colour::warning);
        return tooltip(
            "It runs as one long launch, which may freeze the desktop and cannot be cancelled. A plain "
            "kernel that finds its place by get_global_id alone can allow slices with //@ slices = true.");
    }
    text(shortened(
             fmt::format("{:.0f}% busy, waiting for {}", 100 * content.load.busy, content.load.waits_for),
             available),
         colour::dim);
    tooltip("The share of the time in which the device runs kernels, and what takes most of the rest");
}

float kernel_rows_height(const PanelContent& content) {
    return ImGui::GetTextLineHeightWithSpacing() * static_cast<float>(std::clamp<std::size_t>(
                                                       content.timings.kernels.size(), 1, max_kernel_rows)) -
           ImGui::GetStyle().ItemSpacing.y;
}

}  // namespace

float timings_panel_height(const PanelContent& content) {
    const float gap = ImGui::GetStyle().ItemSpacing.y;
    const auto lines = static_cast<float>(4 + content.timings.host_operations.size());
    return lines * ImGui::GetTextLineHeightWithSpacing() + kernel_rows_height(content) + px(bar_height) +
           px(history_height) + 3 * gap;
}

void timings_panel(const PanelContent& content) {
    const Timings& timings = content.timings;
    double total = 0;
    for (const KernelTimings& kernel : timings.kernels) total += median(kernel.ms);
    const bool has_host = std::ranges::count(timings.kernels, CommandKind::Host, &KernelTimings::kind) > 0;
    timings_heading(
        has_host ? "Host and device" : "On the device", total > 0 ? format_duration(total) : unmeasured,
        has_host
            ? "The sum of the medians: C++ on the host's clock, and the rest from OpenCL's profiling events"
            : "The sum of the kernels' medians, from OpenCL's profiling events");
    stacked_bar(content, total);
    load_line(content);

    text("kernel", colour::dim);
    text_at_right("median", column_width(), colour::dim);
    text_at_right("p99", 0, colour::dim);
    ImGui::BeginChild("kernels", {0, kernel_rows_height(content)});
    for (const KernelTimings* kernel : in_order_shown(timings.kernels))
        timing_row(kernel_colour(content, kernel->stages), short_label(*kernel), kernel_help(*kernel),
                   kernel->ms);
    ImGui::EndChild();
    for (const HostTimings& task : timings.host_operations)
        timing_row(colour::host, "host " + task.name, "On the host's clock", task.ms);

    ImGui::SetCursorPosY(ImGui::GetCursorPosY() + ImGui::GetStyle().ItemSpacing.y);
    const double frame = median(timings.frame_ms);
    timings_heading("Frame",
                    frame > 0 && !content.paused
                        ? fmt::format("{:.0f} fps  {}", 1000 / frame, format_duration(frame))
                        : unmeasured,
                    "The median wall time from one frame to the next");
    frame_history(content);
}

}  // namespace cleave::ui
