#include <fmt/ranges.h>

#include <algorithm>
#include <filesystem>

#include "gui/code/open_tab.hpp"
#include "gui/shortcuts.hpp"
#include "gui/widgets/widgets.hpp"

namespace cleave::ui {
namespace {

/// Returns the help for the selected completion, the name at the caret, or the call that the caret is in.
std::optional<NameHelp> help_at_caret(const OpenTab& open) {
    if (const std::vector<NameHelp> names = completions(open); !names.empty())
        return names[open.state.completion->selected % names.size()];
    const std::size_t caret = open.editor.caret();
    if (open.kind_at_caret() == SyntaxSpan::Kind::Comment || !open.editor.selection().empty())
        return std::nullopt;
    const NameHelp* help = open.help_for(open.buffer().view(open.buffer().word_at(caret)));
    if (help == nullptr) help = open.help_for(enclosing_call(open.editor.text(), open.spans(), caret));
    return help != nullptr ? std::optional(*help) : std::nullopt;
}

void help_line(const OpenTab& open, Actions& actions) {
    ImGui::AlignTextToFramePadding();
    const std::string& note =
        open.state.note.empty() ? open.content.code.shown_variable_problem : open.state.note;
    if (!note.empty()) return wrapped_text(note, colour::warning);
    if (!open.is_chain() && !open.tab.is_read_only && open.kind_at_caret() == SyntaxSpan::Kind::Number) {
        if (chip("Make this number a slider  (Ctrl+L)", false))
            perform_code_command(KeyCommand::MakeSlider, "", open.content, open.layout, actions);
        return;
    }
    const auto help = help_at_caret(open);
    if (!help) {
        const std::string place = fmt::format("Line {}, column {}", open.caret_line() + 1,
                                              open.buffer().column_of(open.editor.caret()) + 1);
        return text(open.layout.focus == Focus::Code ? place : hint(KeyCommand::Code), colour::dim);
    }
    {
        const ScopedFont mono(FontFace::Mono);
        text(shortened(help->declaration, ImGui::GetContentRegionAvail().x));
    }
    ImGui::SameLine();
    text(shortened(help->about, ImGui::GetContentRegionAvail().x), colour::dim);
    tooltip(help->about);
}

void problem_row(const OpenTab& open, const Problem& problem) {
    const auto& place = problem.diagnostic.location;
    const std::string file = place && place->file != open.tab.key
                                 ? std::filesystem::path(place->file).filename().string() + ", "
                                 : "";
    const ImVec2 corner = ImGui::GetCursorPos();
    wrapped_text((place ? fmt::format("{}line {}: ", file, place->line) : "") + problem.diagnostic.message,
                 problem.is_error() ? colour::error : colour::warning);
    const ImVec2 size = ImGui::GetItemRectSize();
    ImGui::SetCursorPos(corner);
    if (ImGui::InvisibleButton("problem", {std::max(1.0f, size.x), size.y})) open.go_to(problem);
}

void trace_rows(const OpenTab& open, const PixelTrace& trace) {
    if (!trace.note.empty()) wrapped_text(trace.note, colour::dim);
    if (trace.lines.empty() && trace.printed.empty()) return;
    const auto lines = open.traced_lines();
    const auto own = lines.find(open.caret_line());
    text(shortened(fmt::format("Pixel {}, {} of {}.  {}", trace.x, trace.y, trace.stage,
                               own != lines.end() ? cost_of(*own->second) : ""),
                   ImGui::GetContentRegionAvail().x),
         colour::dim);
    tooltip("Point at the picture to see another pixel's values, and click to keep it.\n" +
            hint(KeyCommand::MovePixel));
    const ScopedFont face(FontFace::Code);
    for (const std::string& printed : trace.printed) wrapped_text("> " + printed, colour::good);
    if (own == lines.end()) return;
    for (const TracedVariable& variable : own->second->variables)
        wrapped_text(
            fmt::format("{} = {}{}{}", variable.name, variable.value,
                        variable.earlier.empty() ? "" : "   first: ", fmt::join(variable.earlier, ", ")));
}

}  // namespace

void code_console(const OpenTab& open, Actions& actions) {
    constexpr std::size_t most_problems = 20;
    help_line(open, actions);
    begin_scrolling_part("console", {0, 0});
    const std::vector<Problem> problems = open.problems();
    for (std::size_t i = 0; i < std::min(problems.size(), most_problems); ++i) {
        const ScopedId id(std::to_string(i));
        problem_row(open, problems[i]);
    }
    const auto& trace = open.content.code.trace;
    if (trace && trace->file == open.tab.path) trace_rows(open, *trace);
    ImGui::EndChild();
}

}  // namespace cleave::ui
