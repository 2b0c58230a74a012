#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <set>
#include <span>
#include <string>

#include "gui/instruments/instruments.hpp"
#include "gui/widgets/widgets.hpp"

namespace cleave::ui {
namespace {

constexpr float box_padding = 8, cut_width = 42;

/// Returns whether `later` reads a result of `earlier`, directly or through a loop or a state.
bool feeds(const Plan& plan, const Launch& earlier, const Launch& later) {
    // A transfer writes no new buffer, and passes on the one that it copies.
    const auto handed_on = earlier.written.empty() ? earlier.buffers() : earlier.written;
    std::set<std::size_t> results(handed_on.begin(), handed_on.end());
    for (const Loop& loop : plan.loops)
        if (results.contains(loop.source)) results.insert(loop.carried);
    for (const PlannedState& planned : plan.states)
        if (results.contains(planned.next)) results.insert(planned.now);
    return std::ranges::any_of(later.buffers(), [&](std::size_t buffer) { return results.contains(buffer); });
}

/// A LaunchDiagram draws launches as boxes from left to right. An arrow after each box shows what the launch
/// writes.
class LaunchDiagram {
public:
    /// The diagram uses short labels if the full ones would not fit in one row.
    LaunchDiagram(const PanelContent& content, std::span<const Launch> launches, LayoutState& layout,
                  Actions& actions)
        : content_(content), layout_(layout), actions_(actions) {
        float width = -link_width();
        for (const Launch& launch : launches) width += width_of(launch) + link_width();
        is_brief_ = width > ImGui::GetContentRegionAvail().x;
    }

    /// Draws the launches in several rows if `wraps` is true, or else in one row that scrolls.
    void draw(std::span<const Launch> launches, bool wraps) {
        for (std::size_t i = 0; i < launches.size(); ++i) {
            const auto index = static_cast<std::size_t>(&launches[i] - content_.plan->launches.data());
            const bool is_last = i + 1 == launches.size();
            const ScopedId id(std::to_string(index));
            if (boxes_++ > 0 && !wraps) ImGui::SameLine(0, i > 0 ? 0 : px(24));
            if (i > 0 && wraps) same_line_if_fits(width_of(launches[i]) + (is_last ? 0 : link_width()), 0);
            box(launches[i], index);
            if (is_last) break;
            ImGui::SameLine(0, 0);
            link(launches[i], launches.subspan(i + 1));
        }
    }

    static float height() { return 3 * ImGui::GetFrameHeight() + px(2 * box_padding + 4); }

    /// Shows a line about the boundary under the pointer, or else about the first boundary that cannot be
    /// fused.
    void explain() const {
        const auto& boundaries = content_.instrument_results.boundaries;
        const auto unfusable = std::ranges::find_if(
            boundaries, [](const StageBoundary& boundary) { return !boundary.obstacle.empty(); });
        const StageBoundary* boundary = hovered_boundary_ != nullptr    ? hovered_boundary_
                                        : unfusable != boundaries.end() ? &*unfusable
                                                                        : nullptr;
        if (boundary == nullptr)
            return wrapped_text(boundaries.empty() ? "With one stage, there is no boundary to move."
                                                   : "Click between two stages, to cut or to fuse them.",
                                colour::dim);
        wrapped_text(explanation(*boundary), boundary->obstacle.empty() ? colour::text : colour::dim);
    }

private:
    static std::string explanation(const StageBoundary& boundary) {
        if (!boundary.obstacle.empty())
            return static_cast<char>(std::toupper(boundary.obstacle[0])) + boundary.obstacle.substr(1);
        return boundary.is_fused
                   ? fmt::format("Cut: {} gets a launch of its own, and a buffer for {} to read.",
                                 boundary.before, boundary.after)
                   : fmt::format("Fuse: {} and {} share a launch, with no buffer between them.",
                                 boundary.before, boundary.after);
    }

    float link_width() const { return px(is_brief_ ? 66 : 88); }
    static float stage_width(const std::string& stage) { return text_width(stage) + px(16); }

    float width_of(const Launch& launch) const {
        float width =
            launch.stages.empty() ? stage_width(KernelTimings{{}, launch.name()}.label()) : -px(cut_width);
        for (const std::string& stage : launch.stages) width += stage_width(stage) + px(cut_width);
        return std::max(width, px(is_brief_ ? 64 : 128)) + px(2 * box_padding);
    }

    /// Returns the boundary after a stage. Returns null for the last stage, and between the passes of one
    /// stage.
    const StageBoundary* boundary_after(const std::string& stage) const {
        const auto& boundaries = content_.instrument_results.boundaries;
        const auto found = std::ranges::find(boundaries, stage, &StageBoundary::before);
        return found != boundaries.end() ? &*found : nullptr;
    }

    void handle_boundary_button(const StageBoundary& boundary, bool is_pressed) {
        if (ImGui::IsItemHovered()) hovered_boundary_ = &boundary;
        if (!is_pressed || !boundary.obstacle.empty()) return;
        const auto& boundaries = content_.instrument_results.boundaries;
        actions_.emplace_back(
            UseCustomVariant{with_boundary_toggled(boundaries, &boundary - boundaries.data(), content_.chain,
                                                   content_.chain.variant(content_.variant))});
    }

    std::string title_of(const Launch& launch, std::size_t index) {
        if (!launch.is_kernel()) return name_of(launch.command_kind());
        if (launch.phase == Phase::Start) return is_brief_ ? "0" : "at the start";
        const int turns = turns_of(content_, index);
        return fmt::format("{}{}{}", is_brief_ ? "" : "launch ", ++kernels_,
                           turns > 1 ? fmt::format(" ×{}", turns) : "");
    }

    void box(const Launch& launch, std::size_t index) {
        const ImVec2 low = ImGui::GetCursorScreenPos(), size{width_of(launch), height()};
        const float left = low.x + px(box_padding), right = low.x + size.x - px(box_padding),
                    line = ImGui::GetFrameHeight();
        const ImU32 launch_colour = kernel_colour(content_, launch.stages);
        ImDrawList* canvas = ImGui::GetWindowDrawList();
        canvas->AddRectFilled(low, {low.x + size.x, low.y + size.y}, with_alpha(launch_colour, 0.1f), px(6));
        canvas->AddRect(low, {low.x + size.x, low.y + size.y}, launch_colour, px(6), 0, px(1.5f));

        ImGui::BeginGroup();
        draw_text({left, low.y + px(box_padding)}, title_of(launch, index), colour::dim);
        ImGui::SetCursorScreenPos({right - px(40), low.y + px(box_padding)});
        if (launch.is_kernel() && quiet_button("code", px(40), "The source of this kernel", true,
                                               layout_.source_shown && layout_.source_launch == index)) {
            layout_.source_shown = !layout_.source_shown || layout_.source_launch != index;
            layout_.source_launch = index;
        }
        ImGui::SetCursorScreenPos({left, low.y + px(box_padding + 2) + line});
        stage_row(launch);
        const float last_line = low.y + px(box_padding + 8) + 2 * line;
        const double ms = median_ms(content_, launch);
        const std::string moved =
            "~" + format_bytes(
                      static_cast<double>(content_.plan->bytes_moved_by(launch) * turns_of(content_, index)));
        draw_text({left, last_line}, ms > 0 ? format_duration(ms) : "–");
        if (!is_brief_) draw_text({right - text_width(moved), last_line}, moved, colour::dim);
        ImGui::SetCursorScreenPos(low);
        ImGui::Dummy(size);
        ImGui::EndGroup();
    }

    void stage_row(const Launch& launch) {
        ImVec2 low = ImGui::GetCursorScreenPos();
        if (launch.stages.empty())
            return draw_text({low.x, low.y + px(2)}, KernelTimings{{}, launch.name()}.label());
        for (const std::string& stage : launch.stages) {
            const ScopedId id(stage);
            const float width = stage_width(stage), bottom = low.y + ImGui::GetFrameHeight();
            ImGui::GetWindowDrawList()->AddRectFilled(
                low, {low.x + width, bottom}, with_alpha(kernel_colour(content_, launch.stages), 0.3f),
                px(5));
            draw_text({low.x + px(8), low.y + px(2)}, stage);
            if (const StageBoundary* boundary = boundary_after(stage);
                boundary != nullptr && boundary->is_fused) {
                ImGui::SetCursorScreenPos({low.x + width + px(4), low.y});
                handle_boundary_button(*boundary, chip("cut", true, px(cut_width - 8)));
            }
            low.x += width + px(cut_width);
        }
    }

    /// Draws the gap after a launch. The gap has an arrow only if the next launch reads what this one writes.
    void link(const Launch& launch, std::span<const Launch> later) {
        const ImVec2 low = ImGui::GetCursorScreenPos(), size{link_width(), height()};
        const float middle = low.y + px(box_padding + 2) + 1.5f * ImGui::GetFrameHeight(),
                    tip = low.x + size.x - px(2);
        const auto reader = std::ranges::find_if(
            later, [&](const Launch& other) { return feeds(*content_.plan, launch, other); });
        if (reader == later.begin()) {
            ImDrawList* canvas = ImGui::GetWindowDrawList();
            canvas->AddLine({low.x + px(2), middle}, {tip - px(6), middle}, colour::host, px(2));
            canvas->AddTriangleFilled({tip - px(8), middle - px(5)}, {tip, middle},
                                      {tip - px(8), middle + px(5)}, colour::host);
        }
        const auto centred = [&](float y, const std::string& words, ImU32 colour) {
            draw_text({low.x + (size.x - text_width(words)) / 2, y}, words, colour);
        };

        ImGui::BeginGroup();
        if (!launch.written.empty()) {
            const BufferLayout& buffer = content_.plan->buffers[launch.written.back()].layout;
            centred(low.y + px(box_padding),
                    format_bytes(static_cast<double>(content_.plan->bytes_written_by(launch))), colour::text);
            const bool skips = reader != later.begin() && reader != later.end() && !reader->stages.empty();
            centred(middle + px(16),
                    skips ? shortened("→ " + reader->stages[0], size.x - px(4)) : type_name(buffer.format),
                    colour::dim);
        }
        if (const StageBoundary* boundary =
                launch.stages.empty() ? nullptr : boundary_after(launch.stages.back())) {
            const float inset = px(is_brief_ ? 5 : 16);
            ImGui::SetCursorScreenPos({low.x + inset, middle - ImGui::GetFrameHeight() / 2});
            handle_boundary_button(
                *boundary, chip(boundary->obstacle.empty() ? "fuse" : "fixed", boundary->obstacle.empty(),
                                size.x - inset - px(is_brief_ ? 12 : 20)));
        }
        ImGui::SetCursorScreenPos(low);
        ImGui::Dummy(size);
        ImGui::EndGroup();
    }

    const PanelContent& content_;
    LayoutState& layout_;
    Actions& actions_;
    const StageBoundary* hovered_boundary_ = nullptr;
    bool is_brief_ = false;
    int kernels_ = 0, boxes_ = 0;
};

}  // namespace

void launch_diagram(const PanelContent& content, std::span<const Launch> launches, LayoutState& layout,
                    Actions& actions) {
    LaunchDiagram diagram(content, launches, layout, actions);
    const float available =
        std::max(LaunchDiagram::height() + px(16),
                 ImGui::GetContentRegionAvail().y - ImGui::GetTextLineHeightWithSpacing());
    const bool wraps = available > 2 * LaunchDiagram::height() + px(16);
    ImGui::BeginChild("diagram", {0, available}, false, ImGuiWindowFlags_HorizontalScrollbar);
    if (!wraps && ImGui::IsWindowHovered())
        ImGui::SetScrollX(ImGui::GetScrollX() - px(64) * ImGui::GetIO().MouseWheel);
    ImGui::Spacing();
    ImGui::PushStyleVar(ImGuiStyleVar_ItemSpacing, {0, px(wraps ? 12 : 0)});
    const auto starting =
        static_cast<std::size_t>(std::ranges::count(launches, Phase::Start, &Launch::phase));
    diagram.draw(launches.subspan(starting), wraps);
    diagram.draw(launches.first(starting), wraps);
    ImGui::PopStyleVar();
    ImGui::Spacing();
    placement_row(content, launches, actions);
    ImGui::EndChild();
    if (!show_instrument_error(content, Instrument::Cuts)) diagram.explain();
}

}  // namespace cleave::ui
