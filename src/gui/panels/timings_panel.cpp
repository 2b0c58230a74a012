#include <fmt/ranges.h>

#include <algorithm>
#include <cmath>

#include "gui/panels/panels.hpp"
#include "gui/widgets/widgets.hpp"

namespace cleave::ui {
namespace {

constexpr float history_height = 50, bar_height = 8;
constexpr std::size_t most_rows = 6;  // of kernels; more scroll
constexpr std::string_view unmeasured = "–";

double median(const RecentSamples& samples) {
    return samples.summary().value_or(SampleSummary{}).median;
}

float column_width() {
    const UseFace mono(Face::Mono);
    return text_width("00.0 ms") + px(12);
}

void heading(std::string_view title, std::string_view value, std::string_view help) {
    {
        const UseFace bold(Face::Bold);
        text(title);
    }
    tooltip(help);
    const UseFace mono(Face::Mono);
    text_at_right(value, 0);
}

void row(ImU32 colour, const std::string& name, std::string_view help, const RecentSamples& samples) {
    const float column = column_width();
    swatch(colour);
    text(shortened(name, ImGui::GetContentRegionAvail().x - 2 * column + px(8)));
    tooltip(help);
    const UseFace mono(Face::Mono);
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

void stacked_bar(const State& state, double total) {
    const ImVec2 low = ImGui::GetCursorScreenPos();
    const ImVec2 size{ImGui::GetContentRegionAvail().x, px(bar_height)};
    ImGui::Dummy(size);
    ImDrawList* canvas = ImGui::GetWindowDrawList();
    if (total <= 0) return canvas->AddRectFilled(low, {low.x + size.x, low.y + size.y}, colour::field, px(2));
    float x = low.x;
    for (const KernelTimings& kernel : state.timings.kernels) {
        const float width = size.x * static_cast<float>(median(kernel.ms) / total);
        canvas->AddRectFilled({x, low.y}, {x + std::max(1.0f, width - 1), low.y + size.y},
                              kernel_colour(state, kernel.stages), px(2));
        x += width;
    }
}

/// The newest frame is at the right. The scale is fixed, at two and a half budgets.
void frame_history(const State& state) {
    const ImVec2 low = ImGui::GetCursorScreenPos();
    const ImVec2 size{ImGui::GetContentRegionAvail().x, px(history_height)};
    const float floor = low.y + size.y, right = low.x + size.x;
    ImGui::Dummy(size);
    tooltip(fmt::format("Wall time of each frame. The line is the budget, {}.",
                        format_duration(state.budget_ms)));
    ImDrawList* canvas = ImGui::GetWindowDrawList();
    canvas->AddRectFilled(low, {right, floor}, colour::field);

    const auto height = [&](double ms) {
        return size.y * static_cast<float>(std::min(1.0, ms / (2.5 * state.budget_ms)));
    };
    const std::deque<double>& frames = state.frame_history.values();
    constexpr std::size_t frames_per_bar = 2;
    float x = right;
    for (std::size_t end = frames.size(); end > 0 && x - px(3) >= low.x;
         end -= std::min(end, frames_per_bar)) {
        const double worst = std::max(frames[end - 1], frames[end - std::min(end, frames_per_bar)]);
        // Frames that are paced to the budget jitter around it, so a tenth over is not yet late.
        const ImU32 colour = worst > 2 * state.budget_ms     ? colour::error
                             : worst > 1.1 * state.budget_ms ? colour::warning
                                                             : colour::good;
        canvas->AddRectFilled({x - px(2), floor - std::max(1.0f, height(worst))}, {x, floor}, colour);
        x -= px(3);
    }
    const float line = floor - height(state.budget_ms);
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

/// Where they must scroll, the costliest come first. Times within a factor of two keep their order, so that
/// rows seldom change places.
std::vector<const KernelTimings*> in_order_shown(const std::vector<KernelTimings>& kernels) {
    std::vector<std::pair<int, const KernelTimings*>> ranked(kernels.size());
    for (std::size_t i = 0; i < kernels.size(); ++i)
        ranked[i] = {kernels.size() > most_rows ? -std::ilogb(median(kernels[i].ms) + 1e-6) : 0, &kernels[i]};
    std::ranges::sort(ranked);
    std::vector<const KernelTimings*> order(kernels.size());
    for (std::size_t i = 0; i < kernels.size(); ++i) order[i] = ranked[i].second;
    return order;
}

void load_line(const State& state) {
    const float room = ImGui::GetContentRegionAvail().x;
    const auto& kernels = state.timings.kernels;
    if (const auto whole = std::ranges::find(kernels, true, &KernelTimings::is_too_long);
        whole != kernels.end()) {
        text(shortened(fmt::format("Cannot be sliced: {}", whole->label()), room), colour::warning);
        return tooltip(
            "It runs as one long launch, which may freeze the desktop and cannot be cancelled. A plain "
            "kernel that finds its place by get_global_id alone can allow slices with //@ slices = true.");
    }
    text(shortened(fmt::format("{:.0f}% busy, waiting for {}", 100 * state.load.busy, state.load.waits_for),
                   room),
         colour::dim);
    tooltip("The share of the time in which the device runs kernels, and what takes most of the rest");
}

float kernel_rows_height(const State& state) {
    return ImGui::GetTextLineHeightWithSpacing() *
               static_cast<float>(std::clamp<std::size_t>(state.timings.kernels.size(), 1, most_rows)) -
           ImGui::GetStyle().ItemSpacing.y;
}

}  // namespace

float timings_panel_height(const State& state) {
    const float gap = ImGui::GetStyle().ItemSpacing.y;
    const auto lines = static_cast<float>(4 + state.timings.steps.size());
    return lines * ImGui::GetTextLineHeightWithSpacing() + kernel_rows_height(state) + px(bar_height) +
           px(history_height) + 3 * gap;
}

void timings_panel(const State& state) {
    const Timings& timings = state.timings;
    double total = 0;
    for (const KernelTimings& kernel : timings.kernels) total += median(kernel.ms);
    const bool has_host = std::ranges::count(timings.kernels, CommandKind::Host, &KernelTimings::kind) > 0;
    heading(
        has_host ? "Host and device" : "On the device", total > 0 ? format_duration(total) : unmeasured,
        has_host
            ? "The sum of the medians: C++ on the host's clock, and the rest from OpenCL's profiling events"
            : "The sum of the kernels' medians, from OpenCL's profiling events");
    stacked_bar(state, total);
    load_line(state);

    text("kernel", colour::dim);
    text_at_right("median", column_width(), colour::dim);
    text_at_right("p99", 0, colour::dim);
    ImGui::BeginChild("kernels", {0, kernel_rows_height(state)});
    for (const KernelTimings* kernel : in_order_shown(timings.kernels))
        row(kernel_colour(state, kernel->stages), short_label(*kernel), kernel_help(*kernel), kernel->ms);
    ImGui::EndChild();
    for (const HostTimings& step : timings.steps)
        row(colour::host, "host " + step.name, "On the host's clock", step.ms);

    ImGui::SetCursorPosY(ImGui::GetCursorPosY() + ImGui::GetStyle().ItemSpacing.y);
    const double frame = median(timings.frame_ms);
    heading("Frame",
            frame > 0 && !state.paused ? fmt::format("{:.0f} fps  {}", 1000 / frame, format_duration(frame))
                                       : unmeasured,
            "The median wall time from one frame to the next");
    frame_history(state);
}

}  // namespace cleave::ui
