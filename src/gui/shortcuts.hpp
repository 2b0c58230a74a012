#pragma once

#include "gui/state.hpp"

// One table feeds the key handlers, the help and the tooltips.
namespace cleave::ui {

enum class Command {
    Pause,
    Step,
    Restart,
    Stage,
    NextVariant,
    NextPreset,
    NextPipeline,
    Undo,
    Redo,
    Save,
    SaveAs,
    Export,
    Reload,
    ZoomIn,
    ZoomOut,
    Fit,
    ActualSize,
    Inspect,
    Wipe,
    Difference,
    Snapshot,
    Contrast,
    Marks,
    ColourBar,
    Source,
    Instruments,
    Lesson,
    LargerText,
    SmallerText,
    Panels,
    Show,
    NextDemo,
    PreviousDemo,
    Blackout,
    PanelWindow,
    NextDevice,
    Race,
    Help,
    Close,
    Quit
};

/// `key` is as WindowEvents gives it.
void handle_key(const std::string& key, const State& state, Layout& layout, ViewSettings& look,
                Actions& actions);

/// For a key that is pressed in a show's own window, where nothing of the interface may open.
void handle_show_key(const std::string& key, const State& state, Actions& actions);

/// "Space: pause or play"
std::string hint(Command command);

/// Lists every shortcut in the current ImGui window.
void help_panel(int columns);

}  // namespace cleave::ui
