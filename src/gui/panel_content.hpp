#pragma once

#include <optional>
#include <string>

#include "catalogue/catalogue.hpp"
#include "compiler/schedule/view_plan.hpp"
#include "core/timing/timings.hpp"
#include "gui/code/code_content.hpp"
#include "gui/explore/explore_results.hpp"
#include "gui/instrument_results.hpp"
#include "gui/lesson/lesson_content.hpp"
#include "gui/warps/model_results.hpp"
#include "player/governor_set.hpp"
#include "player/player_status.hpp"
#include "session/inspection.hpp"

namespace cleave::ui {

/// A BannerMessage is the one message that the banner above the picture shows.
struct BannerMessage {
    enum Kind {
        Error,
        Warning,
        Fault,         ///< The modelled GPU has found what a driver may forgive.
        RestoreOffer,  ///< There is unsaved work from an earlier run.
        FileNote,      ///< There is a remark about a file that was read or written.
        UnusedGpu,     ///< The machine has a GPU that cleave cannot use.
        Clash,         ///< The user must choose between the panel's edits and the file's.
        Quitting       ///< The window will close when an export finishes.
    };

    Kind kind;
    std::string text;
    bool has_stopped = false;  ///< This is true if an error has left nothing running.
    Strings offers;            ///< A RestoreOffer has an entry here for each unsaved chain.
    std::optional<std::int64_t>
        before_blow_up;  ///< A Warning about a blow-up offers to go back to this step.
};

/// A PlaybackPosition gives the current frame and time of an input video, and the video's length.
struct PlaybackPosition {
    int frame, frames;
    double second, seconds;
};

/// PanelContent is everything that the panels show in one frame. The panels only read it. To change anything,
/// they return the actions in actions.hpp.
struct PanelContent {
    const Catalogue& catalogue;
    const Strings& pipelines;
    const std::string& pipeline;
    const Chain& chain;
    std::size_t input_count = 0;
    std::string variant;
    const Strings& stages;
    std::string stage;  ///< The window shows this stage's result.
    bool modified = false, can_undo = false, can_redo = false;

    // These members describe what made the picture. They are null or empty if there is no picture.
    const Graph* graph = nullptr;
    const Plan* plan = nullptr;
    std::optional<Range> contrast;  ///< If the contrast is stretched, these values show as black and white.

    const ViewSettings& view_settings;
    const InspectionResult& inspection;
    const InstrumentResults& instrument_results;
    const ExploreResults& explore_results;
    const ModelResults& model_results;
    CodeContent code;
    const LessonContent& lessons;
    const Strings& recent_files;
    const Timings& timings;              ///< These change only a few times a second, to stay readable.
    const RecentSamples& frame_history;  ///< This includes the latest frame.
    const ProbeHistory& probe_history;
    double budget_ms = 1000.0 / 60;

    std::string device;
    std::string interop;   ///< This says whether frames are shared or copied, and why.
    std::string activity;  ///< This says what is taking a while, or what has just finished.
    std::optional<BannerMessage> message;
    std::string placeholder;  ///< This text is shown when there is no picture.
    bool paused = false;
    std::optional<PlaybackPosition> position;

    DeviceLoad load;
    std::optional<SimulationProgress> simulation;
    std::optional<GovernorStatus> governor_status;
    bool fills = false;  ///< If this is true, the picture is enlarged to fill its area.
    Strings devices;
    std::size_t device_index = 0;
    std::optional<DeviceRace> race;
    bool is_showing = false, is_black = false;  ///< These say whether a show runs, and is blacked out.
};

}  // namespace cleave::ui
