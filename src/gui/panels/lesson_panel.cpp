#include <fmt/format.h>

#include <algorithm>
#include <string>
#include <string_view>
#include <utility>

#include "gui/instruments/instruments.hpp"
#include "gui/lesson/progress_view.hpp"
#include "gui/panels/panels.hpp"
#include "gui/shortcuts.hpp"
#include "gui/warps/warps.hpp"
#include "gui/widgets/markdown_view.hpp"
#include "gui/widgets/widgets.hpp"
#include "lessons/lesson.hpp"

namespace cleave::ui {
namespace {

constexpr std::string_view no_winner = "a tie";

void prediction_row(const PanelContent& content, const std::string& prediction, Actions& actions) {
    Strings choices = strings_of(content.chain.variants, &Variant::name);
    choices.emplace_back(no_winner);
    ImGui::AlignTextToFramePadding();
    text("I expect", colour::dim);
    tooltip("The variant that you expect to be fastest");
    for (const std::string& choice : choices) {
        same_line_if_fits(text_width(choice) + px(16), &choice == choices.data() ? px(8) : px(4));
        if (chip(choice, choice == prediction)) actions.emplace_back(Predict{content.pipeline, choice});
    }
}

std::string result_of(const std::string& prediction, const RaceResults& race_results) {
    const auto& entries = race_results.entries;
    const auto chosen = std::ranges::find(entries, prediction, &RaceResults::Entry::variant);
    if (chosen == entries.end())
        return fmt::format("You expected {}. The result: {}.", prediction, race_results.outcome());
    if (chosen->verdict == RaceOutcome::Wrong)
        return fmt::format("You expected {}, but its picture is wrong.", prediction);
    if (chosen->verdict == RaceOutcome::Slower)
        return fmt::format("You expected {}, which took {} as long as the fastest.", prediction,
                           race_results.rank_text(*chosen));
    return fmt::format("You expected {}, and it {}.", prediction,
                       chosen->verdict == RaceOutcome::Tie ? "shares the lead" : "is the fastest");
}

/// Draws the widgets that follow a lesson's "Predict" or "Race" section. Other sections have none.
void section_widgets(const std::string& title, const PanelContent& content, LayoutState& layout,
                     Actions& actions) {
    if (title != "predict" && title != "race") return;
    const std::string prediction = content.lessons.progress.of(content.pipeline)[Milestone::Predicted];
    ImGui::Spacing();
    if (title == "predict") prediction_row(content, prediction, actions);
    if (title == "race" && content.instrument_results.race_results && !prediction.empty())
        wrapped_text(result_of(prediction, *content.instrument_results.race_results), colour::warning);
    if (title == "race") race_tab(content, layout, actions);
    ImGui::Spacing();
}

void lesson_text(const PanelContent& content, LayoutState& layout, Actions& actions) {
    const Lesson& lesson = *lesson_info_of(content.chain).lesson;
    if (lesson.error) return wrapped_text(lesson.error->what(), colour::error);
    std::string section;
    for (std::size_t i = 0; i < lesson.blocks.size(); ++i) {
        const MarkdownBlock& block = lesson.blocks[i];
        const ScopedId id(std::to_string(i));
        if (block.kind == MarkdownBlock::Kind::Heading && block.level <= 2)
            section_widgets(std::exchange(section, lower_case(block.text())), content, layout, actions);
        if (i > 0 && !lesson.blocks[i - 1].marker.empty() && block.marker.empty()) ImGui::Spacing();
        if (block.kind == MarkdownBlock::Kind::Warp) warp_block(block.text(), content, layout, actions);
        draw_block(block, content.lessons.pictures);
    }
    section_widgets(section, content, layout, actions);
}

void top_row(const PanelContent& content, LayoutState& layout, Actions& actions) {
    const bool is_puzzle = find_name(puzzle_names(content.catalogue), content.pipeline).has_value();
    const Strings& lessons = is_puzzle ? puzzle_names(content.catalogue) : lesson_names(content.catalogue);
    lesson_menu(content, layout, px(72), actions);
    if (const auto place = find_name(lessons, content.pipeline)) {
        ImGui::SameLine(0, px(4));
        if (chip("←", false, px(28))) turn_to_lesson(content, -1, actions);
        ImGui::SameLine(0, px(4));
        if (chip("→", false, px(28))) turn_to_lesson(content, 1, actions);
        const std::string count =
            fmt::format("{}{} of {}", is_puzzle ? "puzzle " : "", *place + 1, lessons.size());
        ImGui::SameLine();
        ImGui::AlignTextToFramePadding();
        text(ImGui::GetContentRegionAvail().x > text_width(count) + px(84) ? count : "", colour::dim);
    }
    align_right(px(76));
    if (chip("Controls", false, px(76))) layout.lesson_shown = false;
    tooltip(hint(KeyCommand::Lesson));
}

}  // namespace

void turn_to_lesson(const PanelContent& content, int places, Actions& actions) {
    const Strings lessons = course_names(content.catalogue);
    if (const auto place = find_name(lessons, content.pipeline); place && *place + places < lessons.size())
        actions.emplace_back(OpenPipeline{lessons[*place + places]});
}

void lesson_menu(const PanelContent& content, LayoutState& layout, float width, Actions& actions) {
    if (chip("Lessons", false, width)) ImGui::OpenPopup("lessons");
    tooltip(hint(KeyCommand::Lesson));
    if (!ImGui::BeginPopup("lessons")) return;
    const Strings lessons = course_names(content.catalogue);
    const std::size_t puzzles = puzzle_names(content.catalogue).size();
    for (std::size_t i = layout.lesson_labels.size(); i < lessons.size(); ++i)
        layout.lesson_labels.push_back(
            fmt::format("{}. {}", i < puzzles ? i + 1 : i + 1 - puzzles,
                        lesson_info_of(content.catalogue.open(lessons[i])).lesson->title()));
    for (std::size_t i = 0; i < lessons.size(); ++i) {
        if (i == 0 || i == puzzles) text(i < puzzles ? "Puzzles" : "Lessons", colour::dim);
        const ImVec2 corner = ImGui::GetCursorScreenPos();
        const bool is_picked = menu_item(layout.lesson_labels[i], lessons[i] == content.pipeline, px(340));
        progress_badge(content, lessons[i], {corner.x + px(340), corner.y});
        if (!is_picked) continue;
        actions.emplace_back(OpenPipeline{lessons[i]});
        layout.lesson_shown = true;
    }
    ImGui::EndPopup();
}

void lesson_panel(const PanelContent& content, LayoutState& layout, Actions& actions) {
    top_row(content, layout, actions);
    if (content.chain.variants.size() > 1) variant_row(content, actions);
    ImGui::Spacing();
    ImGui::Separator();
    const ScopedId id(content.pipeline);
    begin_scrolling_part("text", {0, -ImGui::GetFrameHeightWithSpacing() - px(4)},
                         ImGuiWindowFlags_AlwaysVerticalScrollbar);
    if (const int pages = std::exchange(layout.pages_to_turn, 0))
        ImGui::SetScrollY(ImGui::GetScrollY() + 0.85f * static_cast<float>(pages) * ImGui::GetWindowHeight());
    ImGui::Spacing();
    lesson_text(content, layout, actions);
    ImGui::EndChild();
    ImGui::Separator();
    progress_row(content, actions);
}

}  // namespace cleave::ui
