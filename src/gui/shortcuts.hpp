#pragma once

#include <string>

#include "display/window.hpp"
#include "gui/actions.hpp"
#include "gui/layout_state.hpp"
#include "gui/panel_content.hpp"

// The keyboard shortcuts are listed in one table, which the key handlers, the help and the tooltips all use.
namespace cleave::ui {

/// A KeyCommand names what a keyboard shortcut does.
enum class KeyCommand {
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
    Checkpoint,
    Reload,
    ZoomIn,
    ZoomOut,
    Fit,
    ActualSize,
    Inspect,
    Numbers,
    Channel,
    Wipe,
    Difference,
    Snapshot,
    Contrast,
    Marks,
    ColourBar,
    Source,
    Instruments,
    StepWarp,
    NextBranch,
    NextAccess,
    NextBarrier,
    Explore,
    Lesson,
    LargerText,
    SmallerText,
    Panels,
    Show,
    NextDemo,
    PreviousDemo,
    Blackout,
    ShowCharts,
    PanelWindow,
    NextDevice,
    Race,
    Help,
    Close,
    Quit,
    New,
    Open,
    Menu,
    NextPanel,
    // This command and all that follow are the editor's.
    Code,
    CloseCode,
    NextFile,
    Find,
    FindNext,
    Replace,
    GoToLine,
    NextProblem,
    Complete,
    Comment,
    MakeSlider,
    Values,
    ShowVariable,
    MovePixel,
    CopyConsole,
    DiscardCode
};

/// Handles a key that was pressed in the main window. A menu, a dialog or the editor may take it first.
void handle_key(const Key& key, const PanelContent& content, LayoutState& layout, ViewSettings& view_settings,
                Actions& actions);

/// Handles a key that was pressed in a show's window, where no panel or dialog may open.
void handle_show_key(const Key& key, const PanelContent& content, Actions& actions);

/// Returns a tooltip for a command, such as "Space: pause or play".
std::string hint(KeyCommand command);

/// Lists every shortcut in the current ImGui window.
void help_panel(int columns);

}  // namespace cleave::ui
