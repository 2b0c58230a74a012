#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "chain/edits.hpp"
#include "core/image/image.hpp"
#include "profiler/instrument.hpp"

// An action is a change that a panel or a shortcut asks for. PanelController performs the actions after the
// panels have been declared.
namespace cleave::ui {

/// OpenPipeline opens a built-in pipeline or a file.
struct OpenPipeline {
    std::string name;
    bool uses_test_card = false;  ///< If there is no input, it gets a test card.
};

/// ChooseVariant runs another of the chain's variants.
struct ChooseVariant {
    std::string name;
};

/// UseCustomVariant runs the chain with other cuts, work-groups or shape than those of the selected variant.
struct UseCustomVariant {
    Variant variant;
};

/// Measure starts an instrument's measurement.
struct Measure {
    Instrument instrument;
    std::string stage;  ///< A heat map measures this stage. An empty name clears the heat map.
};

/// SaveMeasurements writes the timeline as a trace, or the race's results as CSV.
struct SaveMeasurements {
    Instrument instrument;
    std::string path;
};

/// ChooseStage shows a stage's result.
struct ChooseStage {
    std::string name;
};

/// ChooseDevice moves the work to another device.
struct ChooseDevice {
    std::size_t index;
};

/// RaceWith starts a race against a second device. If `device` is empty, it ends the race.
struct RaceWith {
    std::optional<std::size_t> device;
};

/// SetTargetFps sets the frame rate that the governor holds. A rate of 0 turns the governor off.
struct SetTargetFps {
    double fps;
};

/// SaveChain writes the chain to a file.
struct SaveChain {
    std::string path;
};

/// SaveCheckpoint writes the simulation to a file.
struct SaveCheckpoint {
    std::string path;
};

/// ResetState gives one of a simulation's states its first value.
struct ResetState {
    std::string name;
};

/// GoBack returns the simulation to its copy of an earlier step, and pauses.
struct GoBack {
    std::int64_t steps;
};

/// AnswerRestoreOffer restores or discards unsaved work from an earlier run.
struct AnswerRestoreOffer {
    bool restores;                    ///< If this is false, the work is discarded.
    std::optional<std::size_t> only;  ///< This is the index of one offer. If it is empty, all are answered.
};

/// Seek moves an input video to a frame.
struct Seek {
    int frame;
};

/// Export writes a still or a clip.
struct Export {
    std::string path;
    Size size;
    double seconds = 10;  ///< This is a clip's length, unless an input video sets it.

    bool operator==(const Export&) const = default;
};

/// Predict records which variant the learner expects to win a lesson's race.
struct Predict {
    std::string lesson, winner;
};

/// ResetProgress forgets the learner's progress in one lesson or, if none is given, in all of them.
struct ResetProgress {
    std::optional<std::string> lesson;
};

/// OpenFile opens any file: a chain or a kernel as the pipeline, and anything else as an input.
struct OpenFile {
    std::string path;
};

/// OpenCamera makes a camera the input. The name is as --camera takes it.
struct OpenCamera {
    std::string name;
};

/// NewFile starts a kernel or a chain from a starter. Nothing is written until it is saved.
struct NewFile {
    std::string starter, path;   ///< Without a starter, the file is an empty header for the open chain.
    bool adds_to_chain = false;  ///< Otherwise it opens as the pipeline.
};

/// SaveCode saves one of the editor's files. This action and the next ones name a file by its `source_key`.
struct SaveCode {
    std::string key;
    std::string new_path;  ///< If this is given, the file is saved there, and the chain uses that file.
};

/// SaveAllCode saves the open chain's kernels and headers.
struct SaveAllCode {};

/// DiscardCode drops a file's unsaved text.
struct DiscardCode {
    std::string key;
};

/// ResolveCodeConflict chooses between a file's unsaved text and a newer version on disk.
struct ResolveCodeConflict {
    std::string key;
    bool keeps_mine;
};

using CodeAction = std::variant<NewFile, SaveCode, SaveAllCode, DiscardCode, ResolveCodeConflict>;

/// A SimpleAction is an action that needs no data.
enum class SimpleAction {
    TogglePause,
    Step,
    Restart,
    ToggleShow,
    CancelOrEndShow,  ///< This cancels a slow frame or, if there is none, ends the show.
    NextDemo,
    PreviousDemo,
    Blackout,
    ToggleShowCharts,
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

using Action = std::variant<OpenPipeline, ChooseVariant, ChooseStage, ChooseDevice, RaceWith, SetTargetFps,
                            Edit, UseCustomVariant, Measure, SaveMeasurements, SaveChain, AnswerRestoreOffer,
                            Seek, Export, SaveCheckpoint, ResetState, GoBack, OpenFile, OpenCamera, Predict,
                            ResetProgress, CodeAction, SimpleAction>;
using Actions = std::vector<Action>;

}  // namespace cleave::ui
