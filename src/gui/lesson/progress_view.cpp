#include "gui/lesson/progress_view.hpp"

#include <algorithm>
#include <array>
#include <string_view>
#include <vector>

#include "gui/widgets/widgets.hpp"
#include "lessons/lesson.hpp"

namespace cleave::ui {
namespace {

std::string milestone_label(Milestone milestone) {
    constexpr std::array labels{"opened", "predicted", "raced", "passed"};
    return labels.at(static_cast<std::size_t>(milestone));
}

/// Returns the milestones that the lesson offers.
std::vector<Milestone> milestones_in(const LessonInfo& info) {
    const auto has_section = [&](std::string_view title) {
        return std::ranges::any_of(info.lesson->blocks, [&](const MarkdownBlock& block) {
            return block.kind == MarkdownBlock::Kind::Heading && block.level <= 2 &&
                   lower_case(block.text()) == title;
        });
    };
    std::vector<Milestone> milestones{Milestone::Opened};
    if (has_section("predict")) milestones.push_back(Milestone::Predicted);
    if (has_section("race")) milestones.push_back(Milestone::Raced);
    if (info.exercise) milestones.push_back(Milestone::Passed);
    return milestones;
}

void reset_menu(const PanelContent& content, float width, Actions& actions) {
    if (quiet_button("Reset", width, "Forget your progress")) ImGui::OpenPopup("reset");
    // The menu opens clear of the button, so that a double click forgets nothing.
    ImGui::SetNextWindowPos({ImGui::GetItemRectMax().x, ImGui::GetItemRectMin().y - px(4)}, ImGuiCond_Always,
                            {1, 1});
    if (!ImGui::BeginPopup("reset")) return;
    if (menu_item("Forget this lesson's progress", false, px(220)))
        actions.emplace_back(ResetProgress{content.pipeline});
    if (menu_item("Forget all progress", false, px(220))) actions.emplace_back(ResetProgress{});
    ImGui::EndPopup();
}

}  // namespace

void progress_row(const PanelContent& content, Actions& actions) {
    const LearnerProgress& progress = content.lessons.progress;
    const Milestones reached = progress.of(content.pipeline);
    const float button = px(52);
    ImGui::AlignTextToFramePadding();
    if (!progress.problem().empty()) {
        text(shortened(progress.problem(), ImGui::GetContentRegionAvail().x - button), colour::warning);
        tooltip(progress.problem());
    } else {
        const std::vector<Milestone> milestones = milestones_in(lesson_info_of(content.chain));
        const bool has_room =
            ImGui::GetContentRegionAvail().x - button > px(84) * static_cast<float>(milestones.size());
        for (const Milestone milestone : milestones) {
            const bool is_reached = reached.contains(milestone);
            const std::string label = milestone_label(milestone);
            if (milestone != milestones[0]) ImGui::SameLine(0, px(12));
            text((is_reached ? "✓" : "○") + (has_room ? ' ' + label : ""),
                 is_reached ? colour::good : colour::dim);
            tooltip(milestone == Milestone::Passed
                        ? "The exercise is passed when `cleave check` passes your answer"
                    : has_room ? ""
                               : label);
        }
    }
    align_right(button);
    reset_menu(content, button, actions);
}

void progress_badge(const PanelContent& content, const std::string& lesson, ImVec2 top_right) {
    const Milestones reached = content.lessons.progress.of(lesson);
    if (reached.empty()) return;
    const Milestone furthest = reached.rbegin()->first;
    const std::string label = (furthest == Milestone::Passed ? "✓ " : "") + milestone_label(furthest);
    const ImVec2 low{top_right.x - text_width(label) - px(8), top_right.y};
    ImGui::GetWindowDrawList()->AddRectFilled(low, {top_right.x, low.y + ImGui::GetTextLineHeight()},
                                              colour::well, px(4));
    draw_text({low.x + px(4), low.y}, label, furthest == Milestone::Passed ? colour::good : colour::dim);
}

}  // namespace cleave::ui
