#include "gui/shortcuts.hpp"

#include <fmt/format.h>
#include <imgui_internal.h>

#include <algorithm>
#include <array>
#include <optional>
#include <string_view>
#include <utility>

#include "core/rounding.hpp"
#include "gui/code/code.hpp"
#include "gui/keyboard_focus.hpp"
#include "gui/panels/panels.hpp"
#include "gui/start/start.hpp"
#include "gui/warps/warps.hpp"
#include "gui/widgets/widgets.hpp"
#include "lessons/lesson.hpp"

namespace cleave::ui {
namespace {

struct Shortcut {
    KeyCommand command;
    std::string_view keys;  ///< These are the keys that trigger the command, separated by |.
    std::string_view shown, meaning;
};

constexpr auto shortcuts = std::to_array<Shortcut>({
    {KeyCommand::New, "Ctrl+N", "Ctrl+N", "start a filter, or browse the gallery"},
    {KeyCommand::Open, "Ctrl+O", "Ctrl+O", "open a file"},
    {KeyCommand::Menu, "F10", "F10", "the menus"},
    {KeyCommand::NextPanel, "F6|Shift+F6", "F6", "move the keyboard to the next panel"},
    {KeyCommand::Pause, " ", "Space", "pause or play"},
    {KeyCommand::Step, ",|.", ", .", "a video's previous frame; one step on"},
    {KeyCommand::Restart, "r", "R", "start again"},
    {KeyCommand::Stage, "1|2|3|4|5|6|7|8|9", "1–9", "show that stage's result"},
    {KeyCommand::NextVariant, "v", "V", "next variant"},
    {KeyCommand::NextPreset, "o", "O", "next preset"},
    {KeyCommand::NextPipeline, "p", "P", "next pipeline"},
    {KeyCommand::Undo, "Ctrl+Z", "Ctrl+Z", "undo"},
    {KeyCommand::Redo, "Ctrl+Y|Ctrl+Shift+Z", "Ctrl+Y", "redo"},
    {KeyCommand::Save, "Ctrl+S", "Ctrl+S", "save the chain and its code"},
    {KeyCommand::SaveAs, "Ctrl+Shift+S", "Ctrl+Shift+S", "save it under another name"},
    {KeyCommand::Export, "Ctrl+E", "Ctrl+E", "export a still or a clip"},
    {KeyCommand::Checkpoint, "Ctrl+Shift+K", "Ctrl+Shift+K", "save a checkpoint of the simulation"},
    {KeyCommand::Reload, "F5", "F5", "read its files again"},
    {KeyCommand::ZoomIn, "+|=", "+", "zoom in, as the wheel does"},
    {KeyCommand::ZoomOut, "-", "-", "zoom out"},
    {KeyCommand::Fit, "f", "F", "fit the picture to the window"},
    {KeyCommand::ActualSize, "Ctrl+0", "Ctrl+0", "show it at its own size"},
    {KeyCommand::Inspect, "i", "I", "histogram, contrast and comparison"},
    {KeyCommand::Numbers, "u", "U", "the result and its inputs as numbers"},
    {KeyCommand::Channel, "k", "K", "next channel of data"},
    {KeyCommand::Wipe, "w", "W", "wipe against another picture"},
    {KeyCommand::Difference, "d", "D", "show the difference from it"},
    {KeyCommand::Snapshot, "n", "N", "pin this picture, to compare with"},
    {KeyCommand::Contrast, "a", "A", "automatic contrast"},
    {KeyCommand::Marks, "m", "M", "mark NaN, infinite and clipped pixels"},
    {KeyCommand::ColourBar, "c", "C", "show the colour map's scale"},
    {KeyCommand::Source, "s", "S", "the source that the engine wrote"},
    {KeyCommand::Instruments, "t", "T", "instruments: cuts, race and more"},
    {KeyCommand::StepWarp, "[|]", "[ ]", "watch a warp: one step back; one on"},
    {KeyCommand::NextBranch, "y", "Y", "the warp's next branch"},
    {KeyCommand::NextAccess, "j", "J", "the warp's next access to memory"},
    {KeyCommand::NextBarrier, "z", "Z", "the warp's next barrier"},
    {KeyCommand::Explore, "e", "E", "graph, contact sheet and more"},
    {KeyCommand::Lesson, "l", "L", "a lesson's text, or the controls"},
    {KeyCommand::LargerText, "Ctrl+=|Ctrl+Shift+=|Ctrl++", "Ctrl+Plus", "larger text"},
    {KeyCommand::SmallerText, "Ctrl+-", "Ctrl+Minus", "smaller text"},
    {KeyCommand::Panels, "Ctrl+B", "Ctrl+B", "hide or show the panels"},
    {KeyCommand::Show, "F11", "F11", "start or end a full-screen show"},
    {KeyCommand::NextDemo, "Right|PageDown", "→", "next demo or lesson"},
    {KeyCommand::PreviousDemo, "Left|PageUp", "←", "previous demo or lesson"},
    {KeyCommand::Blackout, "b", "B", "black out the show"},
    {KeyCommand::ShowCharts, "h", "H", "hide or show the show's charts"},
    {KeyCommand::PanelWindow, "Tab", "Tab", "this window, during a show"},
    {KeyCommand::NextDevice, "g", "G", "next device"},
    {KeyCommand::Race, "x", "X", "race the next device"},
    {KeyCommand::Help, "?", "?", "list the shortcuts"},
    {KeyCommand::Close, "Escape", "Esc", "close a message; cancel a slow frame"},
    {KeyCommand::Quit, "Ctrl+Q", "Ctrl+Q", "quit"},
    {KeyCommand::Code, "Ctrl+K", "Ctrl+K", "edit the code; Esc leaves it"},
    {KeyCommand::CloseCode, "Ctrl+W", "Ctrl+W", "close the editor"},
    {KeyCommand::NextFile, "Ctrl+PageDown|Ctrl+PageUp", "Ctrl+PageDown", "next file of the chain"},
    {KeyCommand::Find, "Ctrl+F", "Ctrl+F", "find in the code"},
    {KeyCommand::FindNext, "F3|Shift+F3", "F3", "next match"},
    {KeyCommand::Replace, "Ctrl+H", "Ctrl+H", "replace"},
    {KeyCommand::GoToLine, "Ctrl+G", "Ctrl+G", "go to a line"},
    {KeyCommand::NextProblem, "F8", "F8", "next error or warning"},
    {KeyCommand::Complete, "Ctrl+Space", "Ctrl+Space", "complete a name"},
    {KeyCommand::Comment, "Ctrl+/|Ctrl+Shift+7", "Ctrl+/", "comment lines out, or back in"},
    {KeyCommand::MakeSlider, "Ctrl+L", "Ctrl+L", "make a number a slider"},
    {KeyCommand::Values, "Ctrl+I", "Ctrl+I", "hide or show the values"},
    {KeyCommand::ShowVariable, "Ctrl+P", "Ctrl+P", "show a variable as the picture"},
    {KeyCommand::MovePixel,
     "Alt+Left|Alt+Right|Alt+Up|Alt+Down|Alt+Shift+Left|Alt+Shift+Right|Alt+Shift+Up|Alt+Shift+Down",
     "Alt+arrows", "move to another pixel; Shift: by 16"},
    {KeyCommand::CopyConsole, "Ctrl+Shift+C", "Ctrl+Shift+C", "copy the problems and values"},
    {KeyCommand::DiscardCode, "Ctrl+Shift+D", "Ctrl+Shift+D", "discard a file's edits"},
});

template <typename Choice>
void toggle(Choice& choice, Choice on) {
    choice = choice == on ? Choice{} : on;
}

/// Closes the topmost popup, dialog or overlay. If none is open, closes the banner's message.
void close_topmost(LayoutState& layout, Actions& actions) {
    if (ImGui::IsPopupOpen("", ImGuiPopupFlags_AnyPopup)) return ImGui::ClosePopupToLevel(0, true);
    if (std::exchange(layout.save_path, std::nullopt) || std::exchange(layout.export_form, std::nullopt) ||
        std::exchange(layout.checkpoint_path, std::nullopt) ||
        std::exchange(layout.code_form, std::nullopt) ||
        std::exchange(layout.measurements_form, std::nullopt) || std::exchange(layout.help_shown, false) ||
        std::exchange(layout.source_shown, false))
        return;
    if (layout.focus == Focus::Panel)
        layout.focus = Focus::Picture;
    else if (!std::exchange(layout.code.shown_variable, std::nullopt))
        actions.emplace_back(SimpleAction::CloseMessage);
}

void zoom(Viewport& viewport, int steps) {
    const Rect area = viewport.area();
    viewport.zoom_by(steps, area.x + area.size.width / 2.0, area.y + area.size.height / 2.0);
}

const std::string& next_name(const Strings& names, const std::string& name) {
    return names[(find_name(names, name).value_or(0) + 1) % names.size()];
}

void choose_stage(const std::string& digit, const Strings& stages, Actions& actions) {
    if (const std::size_t index = digit[0] - '1'; index < stages.size())
        actions.emplace_back(ChooseStage{stages[index]});
}

void show_next_channel(const PanelContent& content, ViewSettings& view_settings) {
    if (content.graph == nullptr || !is_data(content.graph->back().format)) return;
    const int next = view_settings.channel.value_or(-1) + 1;
    view_settings.channel =
        next < channels_of(content.graph->back().format) ? std::optional(next) : std::nullopt;
}

std::optional<KeyCommand> command_for(const Key& key) {
    for (const Shortcut& shortcut : shortcuts) {
        const bool may_repeat =
            shortcut.command == KeyCommand::MovePixel || shortcut.command == KeyCommand::FindNext;
        if (std::ranges::count(split(shortcut.keys, "|"), key.name) > 0 && (may_repeat || !key.is_repeat))
            return shortcut.command;
    }
    return std::nullopt;
}

/// Performs the commands that do not use the panels, and that therefore also work in a show's window.
void perform_without_panels(KeyCommand command, const std::string& key, const PanelContent& content,
                            Actions& actions) {
    const std::size_t next_device = (content.device_index + 1) % content.devices.size();
    switch (command) {
        case KeyCommand::Pause: actions.emplace_back(SimpleAction::TogglePause); break;
        case KeyCommand::Step:
            if (content.position && !content.paused) actions.emplace_back(SimpleAction::TogglePause);
            if (content.position) actions.emplace_back(Seek{content.position->frame + (key == "." ? 1 : -1)});
            if (!content.position && key == ".") actions.emplace_back(SimpleAction::Step);
            break;
        case KeyCommand::Restart: actions.emplace_back(SimpleAction::Restart); break;
        case KeyCommand::Stage: choose_stage(key, listed_stages(content, {}), actions); break;
        case KeyCommand::NextVariant:
            actions.emplace_back(ChooseVariant{
                next_name(strings_of(content.chain.variants, &Variant::name), content.variant)});
            break;
        case KeyCommand::NextPreset:
            if (!content.chain.presets.empty())
                actions.emplace_back(edit::UsePreset{next_name(
                    strings_of(content.chain.presets, &Preset::name), content.chain.current_preset())});
            break;
        case KeyCommand::Show: actions.emplace_back(SimpleAction::ToggleShow); break;
        case KeyCommand::NextDemo: actions.emplace_back(SimpleAction::NextDemo); break;
        case KeyCommand::PreviousDemo: actions.emplace_back(SimpleAction::PreviousDemo); break;
        case KeyCommand::Blackout: actions.emplace_back(SimpleAction::Blackout); break;
        case KeyCommand::ShowCharts: actions.emplace_back(SimpleAction::ToggleShowCharts); break;
        case KeyCommand::PanelWindow: actions.emplace_back(SimpleAction::TogglePanelWindow); break;
        case KeyCommand::NextDevice: actions.emplace_back(ChooseDevice{next_device}); break;
        case KeyCommand::Race:
            actions.emplace_back(RaceWith{content.race ? std::nullopt : std::optional(next_device)});
            break;
        case KeyCommand::Quit: actions.emplace_back(SimpleAction::Quit); break;
        default: break;
    }
}

/// Handles "next" and "previous" in a lesson. The arrow keys change the lesson. The page keys only scroll it,
/// because a presenter's clicker sends them and must not leave the lesson.
void move_in_lessons(const std::string& key, int places, const PanelContent& content, LayoutState& layout,
                     Actions& actions) {
    if (!key.starts_with("Page")) return turn_to_lesson(content, places, actions);
    if (std::exchange(layout.lesson_shown, true)) layout.pages_to_turn += places;
}

void perform_command(KeyCommand command, const std::string& key, const PanelContent& content,
                     LayoutState& layout, ViewSettings& view_settings, Actions& actions) {
    if (command >= KeyCommand::Code) return perform_code_command(command, key, content, layout, actions);
    if (lesson_info_of(content.chain).lesson && !content.is_showing &&
        (command == KeyCommand::NextDemo || command == KeyCommand::PreviousDemo))
        return move_in_lessons(key, command == KeyCommand::NextDemo ? 1 : -1, content, layout, actions);
    const bool is_zoom =
        command == KeyCommand::ZoomIn || command == KeyCommand::ZoomOut || command == KeyCommand::ActualSize;
    if (is_zoom && content.plan == nullptr) return;
    switch (command) {
        case KeyCommand::NextPipeline:
            actions.emplace_back(OpenPipeline{next_name(content.pipelines, content.pipeline)});
            break;
        case KeyCommand::Stage: choose_stage(key, listed_stages(content, layout), actions); break;
        case KeyCommand::Channel: show_next_channel(content, view_settings); break;
        case KeyCommand::Undo: actions.emplace_back(SimpleAction::Undo); break;
        case KeyCommand::Redo: actions.emplace_back(SimpleAction::Redo); break;
        case KeyCommand::Save:
        case KeyCommand::SaveAs: save_chain(content, layout, actions, command == KeyCommand::SaveAs); break;
        case KeyCommand::Export: begin_export(content, layout); break;
        case KeyCommand::Checkpoint: begin_checkpoint(content, layout); break;
        case KeyCommand::Reload: actions.emplace_back(SimpleAction::Reload); break;
        case KeyCommand::ZoomIn: zoom(layout.viewport, 1); break;
        case KeyCommand::ZoomOut: zoom(layout.viewport, -1); break;
        case KeyCommand::Fit: layout.viewport.fit(); break;
        case KeyCommand::ActualSize: layout.viewport.actual_size(); break;
        case KeyCommand::Inspect: toggle(layout.inspector_shown, true); break;
        case KeyCommand::Wipe: toggle(view_settings.comparison, ViewSettings::Comparison::Wipe); break;
        case KeyCommand::Difference:
            toggle(view_settings.comparison, ViewSettings::Comparison::Difference);
            break;
        case KeyCommand::Snapshot: actions.emplace_back(SimpleAction::TakeSnapshot); break;
        case KeyCommand::Contrast: toggle(view_settings.contrast, ViewSettings::Contrast::Automatic); break;
        case KeyCommand::Numbers:
            layout.numbers_shown.insert_or_assign(content.pipeline, !shows_numbers(content, layout));
            break;
        case KeyCommand::Marks: toggle(view_settings.marks, true); break;
        case KeyCommand::ColourBar: toggle(layout.colour_bar_shown, true); break;
        case KeyCommand::Source: toggle(layout.source_shown, true); break;
        case KeyCommand::Instruments: toggle(layout.drawer.shown, true); break;
        case KeyCommand::StepWarp:
        case KeyCommand::NextBranch:
        case KeyCommand::NextAccess:
        case KeyCommand::NextBarrier: handle_warp_key(key, content, layout); break;
        case KeyCommand::Explore: layout.toggle_explore(); break;
        case KeyCommand::New: begin_new(content, layout); break;
        case KeyCommand::Open: begin_open(content, layout); break;
        case KeyCommand::Menu: open_menu_bar(layout); break;
        case KeyCommand::NextPanel: move_focus(layout, key == "F6" ? 1 : -1); break;
        case KeyCommand::Lesson:
            layout.lesson_shown = !layout.lesson_shown || !lesson_info_of(content.chain).lesson;
            if (!lesson_info_of(content.chain).lesson)
                actions.emplace_back(OpenPipeline{lesson_names(content.catalogue).at(0)});
            break;
        case KeyCommand::LargerText: layout.text_size = std::min(layout.text_size + 25, 200); break;
        case KeyCommand::SmallerText: layout.text_size = std::max(layout.text_size - 25, 75); break;
        case KeyCommand::Panels: toggle(layout.panels_shown, true); break;
        case KeyCommand::Help: toggle(layout.help_shown, true); break;
        case KeyCommand::Close: close_topmost(layout, actions); break;
        default: perform_without_panels(command, key, content, actions);
    }
}

}  // namespace

void handle_show_key(const Key& key, const PanelContent& content, Actions& actions) {
    const auto command = command_for(key);
    if (command == KeyCommand::Close) actions.emplace_back(SimpleAction::CancelOrEndShow);
    if (command) perform_without_panels(*command, key.name, content, actions);
}

void handle_key(const Key& key, const PanelContent& content, LayoutState& layout, ViewSettings& view_settings,
                Actions& actions) {
    const auto command = command_for(key);
    if (command != KeyCommand::Quit) {
        if (layout.open_dialog) return handle_open_key(key, layout, actions);
        if (layout.new_dialog) return handle_new_key(key, content, layout, actions);
        if (layout.menu) {
            const auto chosen = handle_menu_key(key, content, layout, actions);
            return chosen ? handle_key(*chosen, content, layout, view_settings, actions) : void();
        }
    }
    const bool is_covered =
        layout.has_open_dialog() || layout.help_shown || ImGui::IsPopupOpen("", ImGuiPopupFlags_AnyPopup);
    if (layout.focus == Focus::Code && !layout.has_open_dialog() &&
        !(is_covered && command == KeyCommand::Close) && handle_code_key(key, content, layout, actions))
        return;
    if (!command || (layout.focus == Focus::Panel && is_navigation_key(key.name))) return;
    // An active text field takes the keys, including Escape. WantTextInput lags by a frame or two, both when
    // a field closes and when a dialog opens, so it is not enough by itself.
    const bool is_typing = (ImGui::GetIO().WantTextInput && ImGui::IsAnyItemActive()) ||
                           (layout.has_open_dialog() && !key.text.empty());
    if (!is_typing || command == KeyCommand::Quit || command == KeyCommand::Save ||
        command == KeyCommand::NextPanel || (command == KeyCommand::Close && layout.has_open_dialog()))
        perform_command(*command, key.name, content, layout, view_settings, actions);
}

std::string hint(KeyCommand command) {
    const Shortcut& shortcut = *std::ranges::find(shortcuts, command, &Shortcut::command);
    return fmt::format("{}: {}", shortcut.shown, shortcut.meaning);
}

void help_panel(int columns) {
    const std::size_t rows = ceil_div(shortcuts.size(), columns);
    const ImVec2 corner = ImGui::GetCursorPos();
    const float width = ImGui::GetContentRegionAvail().x / static_cast<float>(columns);
    for (std::size_t i = 0; i < shortcuts.size(); ++i) {
        const Shortcut& shortcut = shortcuts.at(i);
        const std::size_t column = i / rows;
        const float left = corner.x + width * static_cast<float>(column);
        ImGui::SetCursorPos(
            {left, corner.y + static_cast<float>(i % rows) * ImGui::GetTextLineHeightWithSpacing()});
        {
            const ScopedFont mono(FontFace::Mono);
            text(shortcut.shown);
        }
        ImGui::SameLine(left + px(112));
        text(shortcut.meaning, colour::dim);
    }
}

}  // namespace cleave::ui
