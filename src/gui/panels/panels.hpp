#pragma once

#include "gui/state.hpp"

// Each draws into the current ImGui window.
namespace cleave::ui {

/// The title, pause, and the switches for pipeline and variant.
void pipeline_panel(const State& state, Layout& layout, Actions& actions);

/// A lesson's text, with its prediction and its race.
void lesson_panel(const State& state, Layout& layout, Actions& actions);

/// Opens the lesson that many places on, if there is one.
void turn_to_lesson(const State& state, int places, Actions& actions);

/// A button that opens the list of lessons.
void lesson_menu(const State& state, Layout& layout, float width, Actions& actions);

void variant_row(const State& state, Actions& actions);

/// Presets, stepping and the governor, for a chain that has them.
void simulation_panel(const State& state, Actions& actions);

/// The device's name, which opens a list of the others to switch to or race.
void device_menu(const State& state, float room, Actions& actions);

/// Each stage, with the means to move, bypass, rewire and remove it, and its parameters.
void chain_panel(const State& state, Layout& layout, Actions& actions);

/// A widget for each of a step's parameters.
void parameter_rows(const State& state, const StageUse& use, Actions& actions);

/// Add, undo, redo and save.
void edit_bar(const State& state, Layout& layout, Actions& actions);

/// Saves to the chain's own file, or else asks for a name.
void save_chain(const State& state, Layout& layout, Actions& actions, bool under_new_name);
void save_panel(Layout& layout, Actions& actions);

/// Asks for a still's or a clip's name and size.
void begin_export(const State& state, Layout& layout);
void export_panel(const State& state, Layout& layout, Actions& actions);

void figures_panel(Layout& layout, Actions& actions);

/// A video's place, to read and to drag.
void seek_bar(const PlaybackPosition& position, Actions& actions);

/// Each kernel's time, the host's steps, and the frame history.
void timings_panel(const State& state);
float timings_panel_height(const State& state);

/// The numbered stages, of which one is shown, and the switches for instruments, export, source and
/// inspector.
void stage_strip(const State& state, Layout& layout, Actions& actions);

/// The device and whether frames are shared or copied, or the values of the pixel that is pointed at.
void status_line(const State& state, const Layout& layout, std::optional<Rect> pixel, Actions& actions);

/// Zoom, contrast, histogram, comparison and marks.
void inspector_panel(const State& state, Layout& layout, ViewSettings& look, Actions& actions);

/// The code of each launch.
void source_panel(const State& state, Layout& layout);

/// What lies over the picture and takes the mouse there. `area` is in framebuffer pixels.
struct Pointing {
    std::optional<Rect> pixel;   ///< under the pointer
    std::optional<Rect> wanted;  ///< whose values are to be shown
    std::optional<Pointer> pointer;
};
Pointing picture_panel(const State& state, Layout& layout, ViewSettings& look, Rect area);

/// Over the foot of the picture, if a colour table made it.
void colour_bar(const State& state);
bool has_colour_bar(const State& state);

void banner(const Message& message, Actions& actions);

}  // namespace cleave::ui
