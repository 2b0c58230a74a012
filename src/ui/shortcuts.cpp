#include "ui/shortcuts.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <utility>

#include "ui/widgets.hpp"

namespace cleave::ui {
namespace {

struct Shortcut {
    Command command;
    std::string_view first_key, last_key;  ///< and all between
    std::string_view shown, meaning;
};

constexpr std::array<Shortcut, 8> shortcuts{{
    {Command::Pause, " ", " ", "Space", "pause or play"},
    {Command::Stage, "1", "9", "1–9", "show that stage's result"},
    {Command::NextVariant, "v", "v", "V", "next variant"},
    {Command::NextPipeline, "p", "p", "P", "next pipeline"},
    {Command::Panels, "Ctrl+B", "Ctrl+B", "Ctrl+B", "hide or show the panels"},
    {Command::Help, "?", "?", "?", "list the shortcuts"},
    {Command::Close, "Escape", "Escape", "Esc", "close this list, or a message"},
    {Command::Quit, "Ctrl+Q", "Ctrl+Q", "Ctrl+Q", "quit"},
}};

const std::string& after(const Names& names, const std::string& name) {
    return names[(find_name(names, name).value_or(0) + 1) % names.size()];
}

}  // namespace

void handle_key(const std::string& key, const State& state, Layout& layout, Actions& actions) {
    const auto* shortcut = std::ranges::find_if(
        shortcuts, [&](const Shortcut& s) { return s.first_key <= key && key <= s.last_key; });
    if (shortcut == shortcuts.end()) return;
    switch (shortcut->command) {
        case Command::Pause: actions.emplace_back(TogglePause{}); break;
        case Command::Stage:
            if (const std::size_t index = key[0] - '1'; index < state.stages.size())
                actions.emplace_back(ChooseStage{state.stages[index]});
            break;
        case Command::NextVariant:
            actions.emplace_back(
                ChooseVariant{after(names_of(state.chain.variants, &Variant::name), state.variant)});
            break;
        case Command::NextPipeline:
            actions.emplace_back(OpenPipeline{after(state.pipelines, state.pipeline)});
            break;
        case Command::Panels: layout.panels_shown = !layout.panels_shown; break;
        case Command::Help: layout.help_shown = !layout.help_shown; break;
        case Command::Close:
            if (!std::exchange(layout.help_shown, false)) actions.emplace_back(CloseBanner{});
            break;
        case Command::Quit: actions.emplace_back(Quit{}); break;
    }
}

std::string hint(Command command) {
    const Shortcut& shortcut = *std::ranges::find(shortcuts, command, &Shortcut::command);
    return fmt::format("{}: {}", shortcut.shown, shortcut.meaning);
}

void help_panel() {
    for (const Shortcut& shortcut : shortcuts) {
        {
            const UseFace mono(Face::Mono);
            text(shortcut.shown);
        }
        ImGui::SameLine(px(88));
        text(shortcut.meaning, colour::dim);
    }
}

}  // namespace cleave::ui
