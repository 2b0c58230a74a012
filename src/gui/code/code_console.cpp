#include <fmt/ranges.h>

#include <algorithm>
#include <filesystem>

#include "gui/code/open_tab.hpp"
#include "gui/shortcuts.hpp"
#include "gui/widgets/widgets.hpp"
#include "language/includes.hpp"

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

/// Returns the path of the header that the caret's line includes, if there is no such file yet.
std::optional<std::string> missing_header(const OpenTab& open) {
    const auto words = split(open.buffer().view(open.buffer().line(open.caret_line())), "\"");
    if (words.size() < 2 || trimmed(words[0]) != "#include") return std::nullopt;
    const std::string path = path_beside(open.tab.path, words[1]);
    std::error_code ignored;
    return is_source_file(path) && !path.starts_with(built_in_prefix) &&
                   !std::filesystem::exists(path, ignored) &&
                   !open.content.code.files.by_key().contains(source_key(path))
               ? std::optional(path)
               : std::nullopt;
}

void help_line(const OpenTab& open, Actions& actions) {
    ImGui::AlignTextToFramePadding();
    if (open.layout.focus != Focus::Code) open.state.note.clear();
    const std::string& note =
        open.state.note.empty() ? open.content.code.shown_variable_problem : open.state.note;
    if (!note.empty()) return wrapped_text(note, colour::warning);
    if (!open.is_chain() && !open.tab.is_read_only && open.kind_at_caret() == SyntaxSpan::Kind::Number) {
        if (chip("Make this number a slider  (Ctrl+L)", false))
            perform_code_command(KeyCommand::MakeSlider, "", open.content, open.layout, actions);
        return;
    }
    if (const auto header = missing_header(open)) {
        if (chip("Create " + std::filesystem::path(*header).filename().string(), false))
            actions.emplace_back(NewFile{.path = *header});
        tooltip("Or press Ctrl+N, Tab, and type its name");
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

/// One paragraph of the console.
struct ConsoleRow {
    std::string text;
    ImU32 colour = colour::text;
    FontFace face = FontFace::Sans;
    std::optional<Problem> problem;  ///< A click goes to this.
};

void add_trace_rows(const OpenTab& open, const PixelTrace& trace, std::vector<ConsoleRow>& rows) {
    if (!trace.note.empty()) rows.push_back({trace.note, colour::dim});
    if (trace.lines.empty() && trace.printed.empty()) return;
    const auto lines = open.traced_lines();
    const auto own = lines.find(open.caret_line());
    rows.push_back({fmt::format("Pixel {}, {} of {}. {}", trace.x, trace.y, trace.stage,
                                own != lines.end() ? cost_of(*own->second) : ""),
                    colour::dim});
    for (const std::string& printed : trace.printed)
        rows.push_back({"> " + printed, colour::good, FontFace::Code});
    if (own == lines.end()) return;
    for (const TracedVariable& variable : own->second->variables)
        rows.push_back(
            {fmt::format("{} = {}{}{}", variable.name, variable.value,
                         variable.earlier.empty() ? "" : "   first: ", fmt::join(variable.earlier, ", ")),
             colour::text, FontFace::Code});
}

/// Returns the start of a row, such as "line 3: ". It names the file only if that is another one.
std::string place_in_words(const OpenTab& open, const Diagnostic& diagnostic) {
    const auto& place = diagnostic.location;
    if (!place) return {};
    const std::string file =
        place->file != open.tab.key ? std::filesystem::path(place->file).filename().string() + ", " : "";
    return fmt::format("{}line {}: ", file, place->line);
}

std::vector<ConsoleRow> console_rows(const OpenTab& open) {
    constexpr std::size_t most_problems = 20;
    std::vector<ConsoleRow> rows;
    for (const Problem& problem : open.problems()) {
        if (rows.size() == most_problems) break;
        rows.push_back({place_in_words(open, problem.diagnostic) + problem.diagnostic.message,
                        problem.is_error() ? colour::error : colour::warning, FontFace::Sans, problem});
    }
    if (open.file.text_in_use() == open.editor.text())
        for (const Diagnostic& gap : open.content.model_results.faults.not_checked)
            rows.push_back({place_in_words(open, gap) + gap.message, colour::dim});
    const auto& trace = open.content.code.trace;
    if (trace && trace->file == open.tab.path) add_trace_rows(open, *trace, rows);
    return rows;
}

void console_row(const OpenTab& open, const ConsoleRow& row) {
    const ScopedFont face(row.face);
    const ImVec2 corner = ImGui::GetCursorPos();
    wrapped_text(row.text, row.colour);
    if (!row.problem) return;
    const ImVec2 size = ImGui::GetItemRectSize();
    ImGui::SetCursorPos(corner);
    const ScopedId id(row.text);
    if (blank_button("problem", {std::max(1.0f, size.x), size.y})) open.go_to(*row.problem);
}

}  // namespace

std::string console_text(const OpenTab& open) {
    std::string all;
    for (const ConsoleRow& row : console_rows(open)) all.append(trimmed(row.text)).append("\n");
    return all;
}

void code_console(const OpenTab& open, Actions& actions) {
    help_line(open, actions);
    begin_scrolling_part("console", {0, 0});
    for (const ConsoleRow& row : console_rows(open)) console_row(open, row);
    ImGui::EndChild();
}

}  // namespace cleave::ui
