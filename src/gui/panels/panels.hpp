#pragma once

#include <optional>

#include "gui/actions.hpp"
#include "gui/layout_state.hpp"
#include "gui/panel_content.hpp"

// Each panel is a function that draws into the current ImGui window. It reads the PanelContent, may change
// the LayoutState, and asks for any other change by adding to `actions`.
namespace cleave::ui {

/// Draws the buttons at the right of the menu bar, as many as fit.
void bar_buttons(const PanelContent& content, LayoutState& layout, Actions& actions);

/// Draws the switches for pipeline and variant.
void pipeline_panel(const PanelContent& content, LayoutState& layout, Actions& actions);

/// Draws a lesson's text, with its prediction and its race.
void lesson_panel(const PanelContent& content, LayoutState& layout, Actions& actions);

/// Opens the lesson that is `places` after the current one, if there is such a lesson.
void turn_to_lesson(const PanelContent& content, int places, Actions& actions);

/// Draws a button that opens the list of lessons.
void lesson_menu(const PanelContent& content, LayoutState& layout, float width, Actions& actions);

void variant_row(const PanelContent& content, Actions& actions);

/// Draws the controls for presets, simulation steps and the governor, if the chain has them.
void simulation_panel(const PanelContent& content, LayoutState& layout, Actions& actions);

/// Draws the device's name. Clicking it opens a list of the devices to switch to or race.
void device_menu(const PanelContent& content, float available, Actions& actions);

/// Draws each stage with its parameters, and with buttons to move, bypass, rewire and remove it.
void chain_panel(const PanelContent& content, LayoutState& layout, Actions& actions);

/// Draws a widget for each of a stage's parameters.
void parameter_rows(const PanelContent& content, const StageUse& use, Actions& actions);

/// Draws the buttons that add a stage, undo, redo and save.
void edit_bar(const PanelContent& content, LayoutState& layout, Actions& actions);

/// Saves the code, and the chain to its own file. Opens the dialog for a name if it has no file, or if
/// `under_new_name` is true.
void save_chain(const PanelContent& content, LayoutState& layout, Actions& actions, bool under_new_name);
void save_panel(LayoutState& layout, Actions& actions);
void save_code_panel(LayoutState& layout, Actions& actions);

/// Opens the dialog that asks for the name of a checkpoint, if there is a simulation.
void begin_checkpoint(const PanelContent& content, LayoutState& layout);
void checkpoint_panel(LayoutState& layout, Actions& actions);

/// Opens the dialog that asks for the name and size of a still or a clip.
void begin_export(const PanelContent& content, LayoutState& layout);
void export_panel(const PanelContent& content, LayoutState& layout, Actions& actions);

void save_measurements_panel(LayoutState& layout, Actions& actions);

/// Draws a slider that shows and sets the position in a video.
void seek_bar(const PlaybackPosition& position, Actions& actions);

/// Draws each kernel's time, the times of the host's work, and the frame history.
void timings_panel(const PanelContent& content);
float timings_panel_height(const PanelContent& content);

/// Draws the numbered buttons that choose which stage is shown, and the buttons for the instruments, export,
/// source and inspector.
void stage_strip(const PanelContent& content, LayoutState& layout, Actions& actions);

/// Draws the values of `pixel`. If there is no pixel, draws the device and whether frames are shared or
/// copied.
void status_line(const PanelContent& content, const LayoutState& layout, std::optional<Rect> pixel,
                 Actions& actions);

/// Draws the controls for zoom, contrast, comparison and marks, and the histogram.
void inspector_panel(const PanelContent& content, LayoutState& layout, ViewSettings& view_settings,
                     Actions& actions);

/// Draws the shown result, and the stages and inputs before it, as grids of numbers.
void numbers_panel(const PanelContent& content, LayoutState& layout);
bool shows_numbers(const PanelContent& content, const LayoutState& layout);

/// Draws the source code of each launch.
void source_panel(const PanelContent& content, LayoutState& layout);

/// A PictureHover says where the mouse is on the picture, and which pixel values the panels need.
struct PictureHover {
    std::optional<Rect> pixel;   ///< This is the pixel under the pointer.
    std::optional<Rect> wanted;  ///< The panels show the values of these pixels.
    std::optional<Pointer> pointer;
};
/// Draws the overlays on the picture, and handles the mouse there. `area` is in framebuffer pixels.
PictureHover picture_panel(const PanelContent& content, LayoutState& layout, ViewSettings& view_settings,
                           Rect area);

/// Draws the colour scale over the bottom of the picture, if a colour table made the picture.
void colour_bar(const PanelContent& content);
bool has_colour_bar(const PanelContent& content);

/// Draws a message above the picture, with the buttons that answer it.
void banner(const BannerMessage& message, Actions& actions);

/// Returns the pictures that the user can choose to show. Those within a folded chain are left out.
Strings listed_stages(const PanelContent& content, const LayoutState& layout);

}  // namespace cleave::ui
