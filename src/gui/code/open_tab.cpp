#include "gui/code/open_tab.hpp"

#include <algorithm>

#include "chain/differences.hpp"

namespace cleave::ui {
namespace {

/// Returns the file that the user most likely wants: their own kernel, and the shown stage's if they have
/// several.
const ChainFile& likeliest_tab(const PanelContent& content) {
    const StageUse* shown = stage_named(content.chain, content.stage.substr(0, content.stage.find('/')));
    const auto rank = [&](const ChainFile& tab) {
        const bool is_own_stage = !tab.path.starts_with(built_in_prefix) &&
                                  std::ranges::any_of(content.chain.stages, [&](const StageUse& use) {
                                      return use.stage->path == tab.path;
                                  });
        return std::pair(is_own_stage, shown != nullptr && shown->stage->path == tab.path);
    };
    return *std::ranges::max_element(content.code.tabs, {}, rank);
}

CodeAnalysis& analysis_of(const OpenTab& open) {
    CodeAnalysis& analysis = open.state.analysis;
    if (const std::string& text = open.editor.text(); analysis.text != text)
        analysis = {text, open.is_chain() ? toml_syntax(text) : opencl_syntax(text)};
    return analysis;
}

void find_included_names(const OpenTab& open) {
    std::string includes;
    for (const SyntaxSpan& span : open.spans())
        if (span.kind == SyntaxSpan::Kind::Directive && open.buffer().view(span.range) == "include")
            includes.append(open.buffer().view(open.buffer().line(open.buffer().line_of(span.range.begin))))
                .append("\n");
    if (std::exchange(open.state.includes, includes) == includes) return;
    try {
        const TextBuffer headers(expand_includes(open.tab.path, [&](const std::string& path) {
            return path == open.tab.path ? includes : open.content.catalogue.read(path);
        }));
        open.state.included_names = declared_names(headers, opencl_syntax(headers.text()), 0);
    } catch (const Error&) {
        return;  // The check of the file reports the include.
    }
    std::erase_if(open.state.included_names, [](const NameHelp& each) {
        return !each.declaration.ends_with(')') && !each.declaration.starts_with('#') &&
               !each.declaration.starts_with("struct");
    });
}

/// Returns the token at a column, which counts bytes from 1. Without a column, it returns the whole line.
TextRange range_at(const OpenTab& open, int line_number, int column) {
    const TextRange line = open.buffer().line(line_number - 1);
    if (column <= 0) return {open.buffer().indentation(line_number - 1).end, line.end};
    const std::size_t at = std::min(line.begin + column - 1, line.end);
    const auto span = span_from(open.spans(), at);
    return {at,
            span != open.spans().end() && span->range.begin <= at ? std::min(span->range.end, line.end) : at};
}

}  // namespace

std::optional<OpenTab> OpenTab::of(const PanelContent& content, LayoutState& layout) {
    const std::vector<ChainFile>& tabs = content.code.tabs;
    if (tabs.empty()) return std::nullopt;
    const auto chosen = std::ranges::find(tabs, layout.code.current, &ChainFile::key);
    const ChainFile& tab = chosen != tabs.end() ? *chosen : likeliest_tab(content);
    SourceFile* file = content.code.open(tab);
    layout.code.current = file != nullptr ? tab.key : "";
    if (file == nullptr) return std::nullopt;
    return OpenTab{content, layout, layout.code, tab, *file, file->editor()};
}

const std::vector<SyntaxSpan>& OpenTab::spans() const {
    return analysis_of(*this).spans;
}

const std::vector<TextRange>& OpenTab::matches() const {
    CodeAnalysis& analysis = analysis_of(*this);
    const bool is_finding =
        state.find.mode == FindBar::Mode::Find || state.find.mode == FindBar::Mode::Replace;
    const TextSearch search = is_finding ? state.find.search() : TextSearch{};
    if (std::exchange(analysis.search, search) != search) analysis.matches = find_all(editor.text(), search);
    return analysis.matches;
}

const std::vector<NameHelp>& OpenTab::names() const {
    CodeAnalysis& analysis = analysis_of(*this);
    if (is_chain() || std::exchange(analysis.names_at, editor.caret()) == editor.caret())
        return analysis.names;
    if (state.language_names.empty())
        state.language_names = parse_name_list(
            content.catalogue.read(fmt::format("{}assets/editor/names.txt", built_in_prefix)));
    find_included_names(*this);
    analysis.names = declared_names(buffer(), analysis.spans, editor.caret());
    for (const auto* more : {&state.included_names, &state.language_names})
        analysis.names.insert(analysis.names.end(), more->begin(), more->end());
    return analysis.names;
}

const NameHelp* OpenTab::help_for(std::string_view name) const {
    if (name.empty()) return nullptr;
    const auto found = std::ranges::find(names(), name, &NameHelp::name);
    return found != names().end() ? &*found : nullptr;
}

std::optional<SyntaxSpan::Kind> OpenTab::kind_at_caret() const {
    std::optional<SyntaxSpan::Kind> kind;
    for (auto span = span_from(spans(), std::max<std::size_t>(1, editor.caret()) - 1);
         span != spans().end() && span->range.begin <= editor.caret(); ++span)
        if (!kind || kind == SyntaxSpan::Kind::Sign) kind = span->kind;
    return kind;
}

std::vector<Problem> OpenTab::problems() const {
    std::vector<Problem> all;
    const auto add = [&](const Diagnostics& diagnostics, const std::string& their_text) {
        if (diagnostics.empty()) return;
        const LineMap lines(their_text, editor.text());
        for (const Diagnostic& diagnostic : diagnostics) {
            if (std::ranges::any_of(all,
                                    [&](const Problem& known) { return known.diagnostic == diagnostic; }))
                continue;
            const auto& place = diagnostic.location;
            const auto line = place && place->file == tab.key ? lines(place->line) : std::nullopt;
            all.push_back(
                {diagnostic, line ? std::optional(range_at(*this, *line, place->column)) : std::nullopt});
        }
    };
    const auto checked = content.code.checked_texts.find(tab.key);
    add(content.code.typed_problems,
        checked != content.code.checked_texts.end() ? checked->second : editor.text());
    if (!typed::has_errors(content.code.typed_problems) && file.text_in_use() == editor.text())
        add(content.code.running_problems, editor.text());
    if (file.text_in_use() == editor.text()) add(content.model_results.faults.findings, editor.text());
    return all;
}

std::map<int, const TracedLine*> OpenTab::traced_lines() const {
    const std::optional<PixelTrace>& trace = content.code.trace;
    if (!trace || trace->file != tab.path || !state.values_shown) return {};
    const LineMap lines(trace->text, editor.text());
    std::map<int, const TracedLine*> traced;
    for (const TracedLine& line : trace->lines)
        if (const auto now = lines(line.line)) traced[*now - 1] = &line;
    return traced;
}

void OpenTab::go_to(const Problem& problem) const {
    const auto& place = problem.diagnostic.location;
    if (!place || std::ranges::count(content.code.tabs, place->file, &ChainFile::key) == 0) return;
    state.current = place->file;
    if (const auto other = of(content, layout))
        other->editor.move_to(problem.range.value_or(range_at(*other, place->line, place->column)).begin);
    state.follows_caret = true;
    focus_code(layout);
}

bool OpenTab::is_shown_as_picture(const TracedLine& line, const TracedVariable& variable) const {
    return state.shown_variable == ShownVariable{tab.path, line.line, variable.name};
}

void OpenTab::toggle_picture_of(const TracedLine& line, const TracedVariable& variable) const {
    if (is_shown_as_picture(line, variable)) return state.shown_variable.reset();
    if (!variable.can_be_shown) {
        state.note = fmt::format("{} cannot be shown as a picture.", variable.name);
        return;
    }
    state.shown_variable = {tab.path, line.line, variable.name};
    state.shown_variable_text = content.code.trace->text;
}

}  // namespace cleave::ui
