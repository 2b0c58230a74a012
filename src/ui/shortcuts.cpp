#include "ui/shortcuts.hpp"

#include <fmt/format.h>
#include <imgui_internal.h>

#include <algorithm>
#include <array>
#include <utility>

#include "ui/panels.hpp"
#include "ui/widgets.hpp"

namespace cleave::ui {
namespace {

struct Shortcut {
    Command command;
    std::string_view keys;  ///< any of them, apart by |
    std::string_view shown, meaning;
};

constexpr auto shortcuts = std::to_array<Shortcut>({
    {Command::Pause, " ", "Space", "pause or play"},
    {Command::Step, ",|.", ", .", "a video's previous or next frame"},
    {Command::Stage, "1|2|3|4|5|6|7|8|9", "1–9", "show that stage's result"},
    {Command::NextVariant, "v", "V", "next variant"},
    {Command::NextPipeline, "p", "P", "next pipeline"},
    {Command::Undo, "Ctrl+Z", "Ctrl+Z", "undo"},
    {Command::Redo, "Ctrl+Y|Ctrl+Shift+Z", "Ctrl+Y", "redo"},
    {Command::Save, "Ctrl+S", "Ctrl+S", "save the chain"},
    {Command::SaveAs, "Ctrl+Shift+S", "Ctrl+Shift+S", "save it under another name"},
    {Command::Export, "Ctrl+E", "Ctrl+E", "export a still or a clip"},
    {Command::Reload, "F5", "F5", "read its files again"},
    {Command::ZoomIn, "+|=", "+", "zoom in, as the wheel does"},
    {Command::ZoomOut, "-", "-", "zoom out"},
    {Command::Fit, "f", "F", "fit the picture to the window"},
    {Command::ActualSize, "Ctrl+0", "Ctrl+0", "show it at its own size"},
    {Command::Inspect, "i", "I", "histogram, contrast and comparison"},
    {Command::Wipe, "w", "W", "wipe against another picture"},
    {Command::Difference, "d", "D", "show the difference from it"},
    {Command::Snapshot, "n", "N", "pin this picture, to compare with"},
    {Command::Contrast, "a", "A", "automatic contrast"},
    {Command::Marks, "m", "M", "mark NaN, infinite and clipped pixels"},
    {Command::ColourBar, "c", "C", "show the colour map's scale"},
    {Command::Source, "s", "S", "the source that the engine wrote"},
    {Command::Panels, "Ctrl+B", "Ctrl+B", "hide or show the panels"},
    {Command::Help, "?", "?", "list the shortcuts"},
    {Command::Close, "Escape", "Esc", "close a list or a message"},
    {Command::Quit, "Ctrl+Q", "Ctrl+Q", "quit"},
});

template <typename Choice>
void toggle(Choice& choice, Choice on) {
    choice = choice == on ? Choice{} : on;
}

/// The uppermost of what is open.
void close(Layout& layout, Actions& actions) {
    if (ImGui::IsPopupOpen("", ImGuiPopupFlags_AnyPopup)) return ImGui::ClosePopupToLevel(0, true);
    if (std::exchange(layout.save_path, std::nullopt) || std::exchange(layout.export_form, std::nullopt) ||
        std::exchange(layout.help_shown, false) || std::exchange(layout.source_shown, false))
        return;
    actions.emplace_back(Signal::CloseMessage);
}

void zoom(Camera& camera, int steps) {
    const Rect area = camera.area();
    camera.zoom_by(steps, area.x + area.size.width / 2.0, area.y + area.size.height / 2.0);
}

const std::string& after(const Names& names, const std::string& name) {
    return names[(find_name(names, name).value_or(0) + 1) % names.size()];
}

}  // namespace

void handle_key(const std::string& key, const State& state, Layout& layout, Look& look, Actions& actions) {
    const auto* shortcut = std::ranges::find_if(
        shortcuts, [&](const Shortcut& s) { return std::ranges::count(split(s.keys, "|"), key) > 0; });
    if (shortcut == shortcuts.end()) return;
    // A field that is being typed in has the keys, and its own use for Escape.
    const bool is_typing = ImGui::GetIO().WantTextInput;
    const Command command = shortcut->command;
    if (is_typing && command != Command::Quit && command != Command::Save &&
        !(command == Command::Close && (layout.save_path || layout.export_form)))
        return;
    switch (command) {
        case Command::Pause: actions.emplace_back(Signal::TogglePause); break;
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
        case Command::Undo: actions.emplace_back(Signal::Undo); break;
        case Command::Redo: actions.emplace_back(Signal::Redo); break;
        case Command::Save:
        case Command::SaveAs: save_chain(state, layout, actions, command == Command::SaveAs); break;
        case Command::Export: begin_export(state, layout); break;
        case Command::Step:
            if (state.reel && !state.paused) actions.emplace_back(Signal::TogglePause);
            if (state.reel) actions.emplace_back(Seek{state.reel->frame + (key == "." ? 1 : -1)});
            break;
        case Command::Reload: actions.emplace_back(Signal::Reload); break;
        case Command::ZoomIn: zoom(layout.camera, 1); break;
        case Command::ZoomOut: zoom(layout.camera, -1); break;
        case Command::Fit: layout.camera.fit(); break;
        case Command::ActualSize: layout.camera.actual_size(); break;
        case Command::Inspect: toggle(layout.inspector_shown, true); break;
        case Command::Wipe: toggle(look.comparison, Look::Comparison::Wipe); break;
        case Command::Difference: toggle(look.comparison, Look::Comparison::Difference); break;
        case Command::Snapshot: actions.emplace_back(Signal::TakeSnapshot); break;
        case Command::Contrast: toggle(look.contrast, Look::Contrast::Automatic); break;
        case Command::Marks: toggle(look.marks, true); break;
        case Command::ColourBar: toggle(layout.colour_bar_shown, true); break;
        case Command::Source: toggle(layout.source_shown, true); break;
        case Command::Panels: toggle(layout.panels_shown, true); break;
        case Command::Help: toggle(layout.help_shown, true); break;
        case Command::Close: close(layout, actions); break;
        case Command::Quit: actions.emplace_back(Signal::Quit); break;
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
        ImGui::SameLine(px(124));
        text(shortcut.meaning, colour::dim);
    }
}

}  // namespace cleave::ui
