#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <set>
#include <string>

#include "core/image/viewport.hpp"
#include "core/strings.hpp"
#include "gui/actions.hpp"
#include "gui/code/code_state.hpp"
#include "gui/explore/explore_state.hpp"
#include "gui/start/start_state.hpp"
#include "gui/warps/warp_state.hpp"
#include "profiler/instrument.hpp"

namespace cleave::ui {

/// A FrameCost sums up the launches, memory and time of one frame, for one choice of cuts.
struct FrameCost {
    int launches = 0, buffers = 0;
    double stored_bytes = 0, moved_bytes = 0, ms = 0;
};

/// DrawerState is what the instruments' drawer remembers between frames.
struct DrawerState {
    bool shown = false;
    Instrument instrument = Instrument::Cuts;
    float height = 240;  ///< This is in design pixels.
    std::string chain;   ///< The members below are about this pipeline, and are reset when it changes.

    FrameCost cost;
    std::optional<FrameCost> earlier;  ///< This was the cost before the cuts last changed.
    std::string cuts, work;            ///< These keys identify what `cost` was measured for.

    std::optional<std::size_t> last_command;  ///< The timeline is zoomed to end with this command.
    std::optional<std::size_t> launch;  ///< The Groups tab draws this launch, or by default the last one.
    std::optional<Rect> pixel;          ///< The Footprint tab traces this pixel.
    bool is_pinned = false;             ///< If this is true, `pixel` does not follow the pointer.

    bool shows(Instrument wanted) const { return shown && instrument == wanted; }
};

/// Says which part of the window gets the keys.
enum class Focus { Picture, Code, Panel };

/// LayoutState is what the user interface remembers between frames: which panels are open, their sizes, the
/// zoom, and the text in any dialog. The panels change it directly.
struct LayoutState {
    bool panels_shown = true;
    bool help_shown = false;
    bool inspector_shown = false;
    bool source_shown = false;
    bool colour_bar_shown = false;
    bool lesson_shown = true;       ///< If the chain has a lesson, its text replaces the sidebar.
    bool all_stages_shown = false;  ///< A simulation also lists the stages that have nothing to set.
    float sidebar_width = 328;      ///< This width and the next are in design pixels.
    float lesson_width = 520;
    int pages_to_turn = 0;  ///< The lesson scrolls by this many pages when it is next drawn.
    int text_size = 100;    ///< This is a percentage.

    Focus focus = Focus::Picture;
    CodeState code;
    DrawerState drawer;
    ExploreState explore;
    WarpState warps;
    /// This holds the pipelines for which the user has shown or hidden the numbers.
    std::map<std::string, bool> numbers_shown;
    Strings lesson_labels;  ///< These are made when the lesson list first opens.

    Viewport viewport;
    float wheel = 0;  ///< This is wheel motion that does not yet add up to a step of zoom.
    std::size_t source_launch = 0;
    std::size_t stage_count = 0;         ///< This is last frame's count, for scrolling to a new stage.
    std::set<std::string> wiring_shown;  ///< The user has opened the input rows of these stages.
    std::set<std::string> unfolded;      ///< These stages are chains, whose inner stages are listed.
    Strings user_kernels;                ///< The "Add stage" menu lists these .cl files.

    // Each of these holds what the user has entered in a dialog, and is empty while that dialog is closed.
    std::optional<std::string> save_path;
    std::optional<std::string> checkpoint_path;
    std::optional<Export> export_form;
    std::optional<SaveMeasurements> measurements_form;
    std::optional<SaveCode> code_form;
    std::optional<MenuState> menu;
    std::optional<OpenDialog> open_dialog;
    std::optional<NewDialog> new_dialog;

    std::optional<std::filesystem::path> last_folder;  ///< The file browser starts here.
    Export suggested_export, last_export;  ///< These are the last suggestion, and the user's edit of it.

    /// The two drawers take the same place, so opening one closes the other.
    void toggle_explore() {
        drawer.shown = false;
        explore.shown = !explore.shown;
    }

    /// Returns whether a dialog is asking for the name of a file to write.
    bool has_open_dialog() const {
        return save_path || checkpoint_path || export_form || measurements_form || code_form;
    }
};

}  // namespace cleave::ui
