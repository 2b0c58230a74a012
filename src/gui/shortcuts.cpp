#include "gui/shortcuts.hpp"

#include <fmt/format.h>
#include <imgui_internal.h>

#include <algorithm>
#include <array>
#include <utility>

#include "core/rounding.hpp"
#include "gui/panels/panels.hpp"
#include "gui/widgets/widgets.hpp"

namespace cleave::ui {
namespace {

struct Shortcut {
    Command command;
    std::string_view keys;  ///< any of them, apart by |
    std::string_view shown, meaning;
};

constexpr auto shortcuts = std::to_array<Shortcut>({
    {Command::Pause, " ", "Space", "pause or play"},
    {Command::Step, ",|.", ", .", "a video's previous frame; one step on"},
    {Command::Restart, "r", "R", "start again"},
    {Command::Stage, "1|2|3|4|5|6|7|8|9", "1–9", "show that stage's result"},
    {Command::NextVariant, "v", "V", "next variant"},
    {Command::NextPreset, "o", "O", "next preset"},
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
    {Command::Instruments, "t", "T", "instruments: cuts, race and more"},
    {Command::Lesson, "l", "L", "a lesson's text, or the controls"},
    {Command::LargerText, "Ctrl+=|Ctrl+Shift+=|Ctrl++", "Ctrl+Plus", "larger text"},
    {Command::SmallerText, "Ctrl+-", "Ctrl+Minus", "smaller text"},
    {Command::Panels, "Ctrl+B", "Ctrl+B", "hide or show the panels"},
    {Command::Show, "F11", "F11", "start or end a full-screen show"},
    {Command::NextDemo, "Right|PageDown", "→", "next demo or lesson"},
    {Command::PreviousDemo, "Left|PageUp", "←", "previous demo or lesson"},
    {Command::Blackout, "b", "B", "black out the show"},
    {Command::PanelWindow, "Tab", "Tab", "this window, during a show"},
    {Command::NextDevice, "g", "G", "next device"},
    {Command::Race, "x", "X", "race the next device"},
    {Command::Help, "?", "?", "list the shortcuts"},
    {Command::Close, "Escape", "Esc", "close a message; cancel a slow frame"},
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
        std::exchange(layout.figures_form, std::nullopt) || std::exchange(layout.help_shown, false) ||
        std::exchange(layout.source_shown, false))
        return;
    actions.emplace_back(SimpleAction::CloseMessage);
}

void zoom(Viewport& viewport, int steps) {
    const Rect area = viewport.area();
    viewport.zoom_by(steps, area.x + area.size.width / 2.0, area.y + area.size.height / 2.0);
}

const std::string& after(const Strings& names, const std::string& name) {
    return names[(find_name(names, name).value_or(0) + 1) % names.size()];
}

std::optional<Command> command_for(const std::string& key) {
    for (const Shortcut& shortcut : shortcuts)
        if (std::ranges::count(split(shortcut.keys, "|"), key) > 0) return shortcut.command;
    return std::nullopt;
}

/// The commands that need no panel.
void perform(Command command, const std::string& key, const State& state, Actions& actions) {
    const std::size_t next_device = (state.device_index + 1) % state.devices.size();
    switch (command) {
        case Command::Pause: actions.emplace_back(SimpleAction::TogglePause); break;
        case Command::Step:
            if (state.position && !state.paused) actions.emplace_back(SimpleAction::TogglePause);
            if (state.position) actions.emplace_back(Seek{state.position->frame + (key == "." ? 1 : -1)});
            if (!state.position && key == ".") actions.emplace_back(SimpleAction::Step);
            break;
        case Command::Restart: actions.emplace_back(SimpleAction::Restart); break;
        case Command::Stage:
            if (const std::size_t index = key[0] - '1'; index < state.stages.size())
                actions.emplace_back(ChooseStage{state.stages[index]});
            break;
        case Command::NextVariant:
            actions.emplace_back(
                ChooseVariant{after(names_of(state.chain.variants, &Variant::name), state.variant)});
            break;
        case Command::NextPreset:
            if (!state.chain.presets.empty())
                actions.emplace_back(edit::UsePreset{
                    after(names_of(state.chain.presets, &Preset::name), state.chain.current_preset())});
            break;
        case Command::Show: actions.emplace_back(SimpleAction::ToggleShow); break;
        case Command::NextDemo: actions.emplace_back(SimpleAction::NextDemo); break;
        case Command::PreviousDemo: actions.emplace_back(SimpleAction::PreviousDemo); break;
        case Command::Blackout: actions.emplace_back(SimpleAction::Blackout); break;
        case Command::PanelWindow: actions.emplace_back(SimpleAction::TogglePanelWindow); break;
        case Command::NextDevice: actions.emplace_back(ChooseDevice{next_device}); break;
        case Command::Race:
            actions.emplace_back(RaceWith{state.race ? std::nullopt : std::optional(next_device)});
            break;
        case Command::Quit: actions.emplace_back(SimpleAction::Quit); break;
        default: break;
    }
}

/// A presenter's clicker sends the page keys, and must not take the class out of its lesson.
void move_in_lessons(const std::string& key, int places, const State& state, Layout& layout,
                     Actions& actions) {
    if (!key.starts_with("Page")) return turn_to_lesson(state, places, actions);
    if (std::exchange(layout.lesson_shown, true)) layout.pages_to_turn += places;
}

}  // namespace

void handle_show_key(const std::string& key, const State& state, Actions& actions) {
    const auto command = command_for(key);
    if (command == Command::Close) actions.emplace_back(SimpleAction::LeaveShow);
    if (command) perform(*command, key, state, actions);
}

void handle_key(const std::string& key, const State& state, Layout& layout, ViewSettings& look,
                Actions& actions) {
    if (!command_for(key)) return;
    // A field that is being typed in has the keys, and its own use for Escape. WantTextInput lags by a frame
    // or two, both as a field closes and as a question opens.
    const bool is_typing =
        (ImGui::GetIO().WantTextInput && ImGui::IsAnyItemActive()) || (layout.is_asking() && key.size() == 1);
    const Command command = *command_for(key);
    if (is_typing && command != Command::Quit && command != Command::Save &&
        !(command == Command::Close && layout.is_asking()))
        return;
    if (teaching_of(state.chain).lesson && !state.is_showing &&
        (command == Command::NextDemo || command == Command::PreviousDemo))
        return move_in_lessons(key, command == Command::NextDemo ? 1 : -1, state, layout, actions);
    const bool is_zoom =
        command == Command::ZoomIn || command == Command::ZoomOut || command == Command::ActualSize;
    if (is_zoom && state.plan == nullptr) return;
    switch (command) {
        case Command::NextPipeline:
            actions.emplace_back(OpenPipeline{after(state.pipelines, state.pipeline)});
            break;
        case Command::Undo: actions.emplace_back(SimpleAction::Undo); break;
        case Command::Redo: actions.emplace_back(SimpleAction::Redo); break;
        case Command::Save:
        case Command::SaveAs: save_chain(state, layout, actions, command == Command::SaveAs); break;
        case Command::Export: begin_export(state, layout); break;
        case Command::Reload: actions.emplace_back(SimpleAction::Reload); break;
        case Command::ZoomIn: zoom(layout.viewport, 1); break;
        case Command::ZoomOut: zoom(layout.viewport, -1); break;
        case Command::Fit: layout.viewport.fit(); break;
        case Command::ActualSize: layout.viewport.actual_size(); break;
        case Command::Inspect: toggle(layout.inspector_shown, true); break;
        case Command::Wipe: toggle(look.comparison, ViewSettings::Comparison::Wipe); break;
        case Command::Difference: toggle(look.comparison, ViewSettings::Comparison::Difference); break;
        case Command::Snapshot: actions.emplace_back(SimpleAction::TakeSnapshot); break;
        case Command::Contrast: toggle(look.contrast, ViewSettings::Contrast::Automatic); break;
        case Command::Marks: toggle(look.marks, true); break;
        case Command::ColourBar: toggle(layout.colour_bar_shown, true); break;
        case Command::Source: toggle(layout.source_shown, true); break;
        case Command::Instruments: toggle(layout.drawer.shown, true); break;
        case Command::Lesson:
            layout.lesson_shown = !layout.lesson_shown || !teaching_of(state.chain).lesson;
            if (!teaching_of(state.chain).lesson)
                actions.emplace_back(OpenPipeline{lesson_names(state.catalogue).at(0)});
            break;
        case Command::LargerText: layout.text_size = std::min(layout.text_size + 25, 200); break;
        case Command::SmallerText: layout.text_size = std::max(layout.text_size - 25, 75); break;
        case Command::Panels: toggle(layout.panels_shown, true); break;
        case Command::Help: toggle(layout.help_shown, true); break;
        case Command::Close: close(layout, actions); break;
        default: perform(command, key, state, actions);
    }
}

std::string hint(Command command) {
    const Shortcut& shortcut = *std::ranges::find(shortcuts, command, &Shortcut::command);
    return fmt::format("{}: {}", shortcut.shown, shortcut.meaning);
}

void help_panel(int columns) {
    const std::size_t rows = parts_to_cover(shortcuts.size(), columns);
    const ImVec2 corner = ImGui::GetCursorPos();
    const float width = ImGui::GetContentRegionAvail().x / static_cast<float>(columns);
    for (std::size_t i = 0; i < shortcuts.size(); ++i) {
        const Shortcut& shortcut = shortcuts.at(i);
        const float left = corner.x + (i < rows ? 0 : width);
        ImGui::SetCursorPos(
            {left, corner.y + static_cast<float>(i % rows) * ImGui::GetTextLineHeightWithSpacing()});
        {
            const UseFace mono(Face::Mono);
            text(shortcut.shown);
        }
        ImGui::SameLine(left + px(112));
        text(shortcut.meaning, colour::dim);
    }
}

}  // namespace cleave::ui
