#include <fmt/format.h>

#include <algorithm>
#include <utility>

#include "ui/instruments.hpp"
#include "ui/widgets.hpp"

namespace cleave::ui {
namespace {

constexpr float padding = 8, cut_width = 36, link_width = 88;

std::string counted(int count, std::string_view one, std::string_view many) {
    return fmt::format("{} {}", count, count == 1 ? one : many);
}

double bytes_written_by(const Plan& plan, const Launch& launch) {
    double bytes = 0;
    for (const std::size_t buffer : launch.written) {
        const BufferLayout& layout = plan.buffers[buffer].layout;
        bytes += static_cast<double>(layout.size.area() * pixel_bytes(layout.format));
    }
    return bytes;
}

Tally tally_of(const State& state, std::span<const Launch> launches) {
    const Plan& plan = *state.plan;
    Tally tally;
    for (std::size_t i = 0; i < launches.size(); ++i) {
        const Launch& launch = launches[i];
        if (!launch.is_timed()) continue;
        if (launch.kind == Launch::Kind::Kernel) tally.launches += plan.turns_of(i);
        tally.moved_bytes += static_cast<double>(plan.bytes_moved_by(launch) * plan.turns_of(i));
        tally.ms += median_ms(state, launch);
        if (i + 1 == launches.size()) break;
        tally.buffers += static_cast<int>(launch.written.size());
        tally.stored_bytes += bytes_written_by(plan, launch);
    }
    return tally;
}

void tally_row(std::string_view label, const Tally& tally, ImU32 colour) {
    const std::array cells{
        std::pair{48, std::string(label)}, std::pair{88, counted(tally.launches, "launch", "launches")},
        std::pair{72, tally.ms > 0 ? format_duration(tally.ms) : "–"},
        std::pair{152, fmt::format("about {} moved", format_bytes(tally.moved_bytes))},
        std::pair{190, tally.buffers == 0
                           ? "no buffer between"
                           : fmt::format("{} between, {}", counted(tally.buffers, "buffer", "buffers"),
                                         format_bytes(tally.stored_bytes))}};
    const float room = ImGui::GetContentRegionAvail().x;
    float x = 0;
    for (const auto& [width, words] : cells) {
        if (x + px(static_cast<float>(width)) > room) return;
        if (x > 0) ImGui::SameLine(x);
        text(words, x > 0 ? colour : colour::dim);
        x += px(static_cast<float>(width) + 8);
    }
}

/// Draws launches as boxes from left to right, with what each writes on an arrow after it.
class Diagram {
public:
    Diagram(const State& state, Layout& layout, Actions& actions)
        : state_(state), layout_(layout), actions_(actions) {}

    void draw(std::span<const Launch> launches) {
        for (std::size_t i = 0; i < launches.size(); ++i) {
            const auto index = static_cast<std::size_t>(&launches[i] - state_.plan->launches.data());
            const bool is_last = i + 1 == launches.size();
            const UseId id(std::to_string(index));
            if (i > 0) flow_on(width_of(launches[i]) + (is_last ? 0 : px(link_width)), 0);
            box(launches[i], index);
            if (is_last) break;
            flow_on(px(link_width), 0);
            link(launches[i]);
        }
    }

    /// About the boundary that is pointed at, or else the first that cannot be fused.
    void explain() const {
        const auto& boundaries = state_.studies.boundaries;
        const auto stuck =
            std::ranges::find_if(boundaries, [](const Boundary& b) { return !b.obstacle.empty(); });
        const Boundary* boundary = pointed_at_ != nullptr      ? pointed_at_
                                   : stuck != boundaries.end() ? &*stuck
                                                               : nullptr;
        if (boundary == nullptr)
            return wrapped_text(boundaries.empty() ? "With one stage, there is no boundary to move."
                                                   : "Click between two stages, to cut or to fuse them.",
                                colour::dim);
        wrapped_text(explanation(*boundary), boundary->obstacle.empty() ? colour::text : colour::dim);
    }

private:
    static std::string explanation(const Boundary& b) {
        if (!b.obstacle.empty()) return "C" + b.obstacle.substr(1);
        return b.is_fused ? fmt::format("Cut: {} gets a launch of its own, and a buffer for {} to read.",
                                        b.before, b.after)
                          : fmt::format("Fuse: {} and {} share a launch, with no buffer between them.",
                                        b.before, b.after);
    }

    static float height() { return 3 * ImGui::GetFrameHeight() + px(2 * padding + 4); }
    static float stage_width(const std::string& stage) { return text_width(stage) + px(16); }

    static float width_of(const Launch& launch) {
        float width =
            launch.stages.empty() ? stage_width(KernelTimings{{}, launch.kernel}.label()) : -px(cut_width);
        for (const std::string& stage : launch.stages) width += stage_width(stage) + px(cut_width);
        return std::max(width, px(128)) + px(2 * padding);
    }

    /// Null within a stage of several passes, and after the last.
    const Boundary* boundary_after(const std::string& stage) const {
        const auto& boundaries = state_.studies.boundaries;
        const auto found = std::ranges::find(boundaries, stage, &Boundary::before);
        return found != boundaries.end() ? &*found : nullptr;
    }

    void offer(const Boundary& boundary, bool is_pressed) {
        if (ImGui::IsItemHovered()) pointed_at_ = &boundary;
        if (!is_pressed || !boundary.obstacle.empty()) return;
        const auto& boundaries = state_.studies.boundaries;
        actions_.emplace_back(RunAs{flipped(boundaries, &boundary - boundaries.data(), state_.chain,
                                            state_.chain.variant(state_.variant))});
    }

    std::string title_of(const Launch& launch, std::size_t index) {
        if (launch.kind != Launch::Kind::Kernel) return launch.kind_name();
        if (launch.phase == Phase::Start) return "at the start";
        const int turns = state_.plan->turns_of(index);
        return fmt::format("launch {}{}", ++kernels_, turns > 1 ? fmt::format(" ×{}", turns) : "");
    }

    void box(const Launch& launch, std::size_t index) {
        const ImVec2 low = ImGui::GetCursorScreenPos(), size{width_of(launch), height()};
        const float left = low.x + px(padding), right = low.x + size.x - px(padding),
                    line = ImGui::GetFrameHeight();
        const ImU32 own = kernel_colour(state_, launch.stages);
        ImDrawList* canvas = ImGui::GetWindowDrawList();
        canvas->AddRectFilled(low, {low.x + size.x, low.y + size.y}, with_alpha(own, 0.1f), px(6));
        canvas->AddRect(low, {low.x + size.x, low.y + size.y}, own, px(6), 0, px(1.5f));

        ImGui::BeginGroup();
        draw_text({left, low.y + px(padding)}, title_of(launch, index), colour::dim);
        ImGui::SetCursorScreenPos({right - px(40), low.y + px(padding)});
        if (launch.kind == Launch::Kind::Kernel &&
            quiet_button("code", px(40), "The source of this kernel", true,
                         layout_.source_shown && layout_.source_launch == index)) {
            layout_.source_shown = !layout_.source_shown || layout_.source_launch != index;
            layout_.source_launch = index;
        }
        ImGui::SetCursorScreenPos({left, low.y + px(padding + 2) + line});
        stage_row(launch);
        const float last_line = low.y + px(padding + 8) + 2 * line;
        const double ms = median_ms(state_, launch);
        const std::string moved =
            "~" + format_bytes(static_cast<double>(state_.plan->bytes_moved_by(launch)));
        draw_text({left, last_line}, ms > 0 ? format_duration(ms) : "–");
        draw_text({right - text_width(moved), last_line}, moved, colour::dim);
        ImGui::SetCursorScreenPos(low);
        ImGui::Dummy(size);
        ImGui::EndGroup();
    }

    void stage_row(const Launch& launch) {
        ImGui::AlignTextToFramePadding();
        if (launch.stages.empty()) return text(KernelTimings{{}, launch.kernel}.label());
        for (const std::string& stage : launch.stages) {
            const UseId id(stage);
            const ImVec2 low = ImGui::GetCursorScreenPos();
            const float width = stage_width(stage), floor = low.y + ImGui::GetFrameHeight();
            ImGui::GetWindowDrawList()->AddRectFilled(
                low, {low.x + width, floor}, with_alpha(kernel_colour(state_, launch.stages), 0.3f), px(5));
            draw_text({low.x + px(8), low.y + px(2)}, stage);
            ImGui::SetCursorScreenPos({low.x + width + px(2), low.y});
            if (const Boundary* boundary = boundary_after(stage); boundary != nullptr && boundary->is_fused)
                offer(*boundary, chip("cut", false, px(cut_width - 4)));
            ImGui::SetCursorScreenPos({low.x + width + px(cut_width), low.y});
        }
    }

    void link(const Launch& launch) {
        const ImVec2 low = ImGui::GetCursorScreenPos(), size{px(link_width), height()};
        const float middle = low.y + px(padding + 2) + 1.5f * ImGui::GetFrameHeight(),
                    tip = low.x + size.x - px(2);
        ImDrawList* canvas = ImGui::GetWindowDrawList();
        canvas->AddLine({low.x + px(2), middle}, {tip - px(6), middle}, colour::host, px(2));
        canvas->AddTriangleFilled({tip - px(8), middle - px(5)}, {tip, middle}, {tip - px(8), middle + px(5)},
                                  colour::host);
        const auto centred = [&](float y, const std::string& words, ImU32 colour) {
            draw_text({low.x + (size.x - text_width(words)) / 2, y}, words, colour);
        };

        ImGui::BeginGroup();
        if (!launch.written.empty()) {
            const BufferLayout& buffer = state_.plan->buffers[launch.written.back()].layout;
            centred(low.y + px(padding), format_bytes(bytes_written_by(*state_.plan, launch)), colour::text);
            centred(middle + px(16), type_name(buffer.format), colour::dim);
        }
        if (const Boundary* boundary =
                launch.stages.empty() ? nullptr : boundary_after(launch.stages.back())) {
            ImGui::SetCursorScreenPos({low.x + px(16), middle - ImGui::GetFrameHeight() / 2});
            offer(*boundary, chip(boundary->obstacle.empty() ? "fuse" : "fixed", boundary->obstacle.empty(),
                                  size.x - px(36)));
        }
        ImGui::SetCursorScreenPos(low);
        ImGui::Dummy(size);
        ImGui::EndGroup();
    }

    const State& state_;
    Layout& layout_;
    Actions& actions_;
    const Boundary* pointed_at_ = nullptr;
    int kernels_ = 0;
};

}  // namespace

void cuts_tab(const State& state, Layout& layout, Actions& actions) {
    const auto& all = state.plan->launches;
    const std::span launches(all.begin(), std::ranges::find_if(all, &Launch::for_view));
    if (launches.empty()) return text("No kernel runs: this is the input itself.", colour::dim);

    Drawer& drawer = layout.drawer;
    std::string cuts;
    for (const Launch& launch : launches) cuts += fmt::format("{};", fmt::join(launch.stages, "+"));
    if (std::exchange(drawer.cuts, cuts) != cuts && drawer.tally.ms > 0) drawer.earlier = drawer.tally;
    drawer.tally = tally_of(state, launches);
    ImGui::BeginGroup();
    tally_row("Now", drawer.tally, colour::text);
    drawer.earlier ? tally_row("Before", *drawer.earlier, colour::dim) : ImGui::NewLine();
    ImGui::EndGroup();
    tooltip(
        "Times are medians. The bytes moved are an estimate: that a launch reads and writes each of its "
        "pictures once.");

    Diagram diagram(state, layout, actions);
    ImGui::BeginChild("diagram", {0, std::max(px(92), ImGui::GetContentRegionAvail().y -
                                                          ImGui::GetTextLineHeightWithSpacing())});
    ImGui::Spacing();
    const auto starting =
        static_cast<std::size_t>(std::ranges::count(launches, Phase::Start, &Launch::phase));
    diagram.draw(launches.subspan(starting));
    diagram.draw(launches.first(starting));
    ImGui::EndChild();
    if (!show_fault(state, Instrument::Cuts)) diagram.explain();
}

}  // namespace cleave::ui
