#pragma once

#include <array>
#include <set>
#include <variant>

#include "chain/edits.hpp"
#include "compiler/schedule/view_plan.hpp"
#include "core/frame_inputs.hpp"
#include "core/image/viewport.hpp"
#include "core/timing/timings.hpp"
#include "gui/instrument_state.hpp"
#include "lessons/lesson.hpp"
#include "player/governor_set.hpp"
#include "player/player_status.hpp"
#include "session/inspection.hpp"

namespace cleave::ui {

struct Message {
    /// An Offer is of unsaved work. A Clash asks whose changes to keep, the panel's or the file's.
    enum Kind { Error, Warning, Offer, Note, Notice, Clash, Quitting };

    Kind kind;
    std::string text;
    bool has_stopped = false;  ///< nothing is running
    Strings offers;            ///< a line for each chain
};

/// Where an input video is.
struct PlaybackPosition {
    int frame, frames;
    double second, seconds;
};

/// All that the panels show. They change nothing themselves, and return actions instead.
struct State {
    const Catalogue& catalogue;
    const Strings& pipelines;
    const std::string& pipeline;
    const Chain& chain;
    std::size_t input_count = 0;
    std::string variant;
    const Strings& stages;
    std::string stage;  ///< the one shown
    bool modified = false, can_undo = false, can_redo = false;

    // What made the picture, and so null without one.
    const Graph* graph = nullptr;
    const Plan* plan = nullptr;
    std::optional<Range> contrast;  ///< the values that show as black and white, if they are stretched
    const ViewSettings& look;
    const InspectionResult& inspection;
    const InstrumentResults& instrument_results;

    const Timings& timings;              ///< refreshed a few times a second, so that it can be read
    const RecentSamples& frame_history;  ///< up to the last frame
    double budget_ms = 1000.0 / 60;

    std::string device;
    std::string interop;   ///< "shared" or "copied", and why
    std::string activity;  ///< what is taking a while, or has just been done
    std::optional<Message> message;
    std::string empty;  ///< what to say in place of a picture
    bool paused = false;
    std::optional<PlaybackPosition> position;

    DeviceLoad load;
    std::optional<SimulationProgress> simulation;
    std::optional<GovernorStatus> governor_status;
    bool fills = false;  ///< the picture is enlarged to fill its area
    Strings devices;
    std::size_t device_index = 0;
    std::optional<DeviceRace> race;
    bool is_showing = false, is_black = false;
};

struct OpenPipeline {
    std::string name;
};
struct ChooseVariant {
    std::string name;
};
/// Other cuts, work-groups or shape than the variant's.
struct RunAs {
    Variant variant;
};
struct Measure {
    Instrument instrument;
    std::string stage;  ///< for a heat map
};
/// The timeline as a trace, or the race as CSV.
struct SaveFigures {
    Instrument instrument;
    std::string path;
};
struct ChooseStage {
    std::string name;
};
struct ChooseDevice {
    std::size_t index;
};
/// Nothing ends the race.
struct RaceWith {
    std::optional<std::size_t> device;
};
struct SetTarget {
    double fps;
};
struct Save {
    std::string path;
};
/// One of a message's offers, or else all.
struct AnswerOffer {
    bool restores;  ///< and otherwise discards
    std::optional<std::size_t> only;
};
struct Seek {
    int frame;
};
struct Export {
    std::string path;
    Size size;
    double seconds = 10;  ///< of a clip, unless an input video decides

    bool operator==(const Export&) const = default;
};
enum class SimpleAction {
    TogglePause,
    Step,
    Restart,
    ToggleShow,
    LeaveShow,
    NextDemo,
    PreviousDemo,
    Blackout,
    TogglePanelWindow,
    Undo,
    Redo,
    Reload,
    TakeSnapshot,
    CloseMessage,
    KeepMine,
    KeepNew,
    Quit,
    QuitNow
};

using Action = std::variant<OpenPipeline, ChooseVariant, ChooseStage, ChooseDevice, RaceWith, SetTarget, Edit,
                            RunAs, Measure, SaveFigures, Save, AnswerOffer, Seek, Export, SimpleAction>;
using Actions = std::vector<Action>;

/// What the interface remembers about itself.
struct Layout {
    bool panels_shown = true;
    bool help_shown = false;
    bool inspector_shown = false;
    bool source_shown = false;
    bool colour_bar_shown = false;
    bool lesson_shown = true;       ///< in the sidebar's place, if the chain has one
    bool all_stages_shown = false;  ///< of a simulation, even those with nothing to set
    float sidebar_width = 328;      ///< in pixels of the design
    float lesson_width = 520;
    int pages_to_turn = 0;  ///< of the lesson, when it is next drawn
    int text_size = 100;    ///< percent
    DrawerState drawer;
    std::map<std::string, std::string> predictions;  ///< a variant for each lesson
    Strings lesson_labels;                           ///< made when their list is first opened
    Viewport viewport;
    float wheel = 0;  ///< turned too little yet for a step of zoom
    std::size_t source_launch = 0;
    std::size_t stage_count = 0;           ///< last frame, to scroll to one that is added
    std::set<std::string> wiring_shown;    ///< steps
    Strings own_kernels;                   ///< for the list of stages to add, while that is open
    std::optional<std::string> save_path;  ///< as typed, while a name is being asked for
    std::optional<Export> export_form;     ///< likewise
    std::optional<SaveFigures> figures_form;
    Export export_offer, export_answer;  ///< what was last suggested, and what the user made of it

    bool is_asking() const { return save_path || export_form || figures_form; }
};

}  // namespace cleave::ui
