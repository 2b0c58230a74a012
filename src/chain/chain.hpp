#pragma once

#include <algorithm>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "chain/probe.hpp"
#include "core/image/image.hpp"
#include "core/strings.hpp"
#include "language/placement.hpp"
#include "language/stage.hpp"

namespace cleave {

inline constexpr std::size_t max_chain_length = 256;

/// Says what else restarts a simulation, besides a change to the stages that compute its start.
enum class Restart { Never, OnResize, OnChange };

/// The part that a stage plays in a simulation.
struct SimulationRole {
    std::string next;  ///< for a state, the stage whose result becomes its next value; otherwise empty
    Restart restart = Restart::Never;
    std::optional<Expression> repeat;
    std::string until;        ///< the stage's own result that ends the repeats once none of its pixels is 0
    std::string next_result;  ///< which of the results of `next` is meant; empty for its main one
    std::map<std::string, Expression> work;  ///< how much work one run does, keyed by unit
};

/// Says exactly which picture an input reads. It is written "STAGE/RESULT[-FRAMES]".
struct PictureSource {
    std::string stage;   ///< an earlier stage, or "input", "input2", …
    std::string result;  ///< empty for the stage's main result
    int frames_back = 0;

    std::string text() const;
};

/// One use of a stage in a chain.
struct StageUse {
    std::string name;
    std::shared_ptr<const Stage> stage;
    std::vector<Value> values;  ///< one for each of the stage's parameters
    Strings inputs;             ///< names of earlier stages, or "input", "input2", …
    std::optional<ExpressionPair> size;
    std::string stands_in_for;       ///< the input that replaces this stage if the user supplies it
    bool bypassed = false;           ///< the stages that read it get its first input instead
    LaunchSettings launch_settings;  ///< settings that the chain adds to those of the last pass
    std::string text;                ///< its table in the chain's file, kept if the file may be saved again
    SimulationRole role;
    std::string host;          ///< the name of a C++ function that runs instead of its kernel
    PictureSettings pictures;  ///< these override the stage's own
    /// More about some of `inputs`, by slot. An entry counts only while that input is still its stage.
    std::map<std::size_t, PictureSource> exact_inputs;

    PictureSource source_of(std::size_t slot) const;
    void connect(std::size_t slot, const PictureSource& source);
    /// Makes every input that reads the stage `from` read `to` instead, and as many frames earlier as before.
    void redirect(const std::string& from, const PictureSource& to);
    /// Returns the inputs as a chain's file writes them.
    Strings input_texts() const;
    /// Returns what can follow the stage's name and a slash, to name one of its other results.
    Strings other_results() const;

    /// Returns the parameter's value, or null if the stage has no such parameter.
    const Value* value_of(std::string_view parameter) const;
};

/// Names one parameter of a chain. The parameter may no longer exist after an edit.
struct ParameterAddress {
    std::string stage_name, parameter;
    bool operator==(const ParameterAddress&) const = default;
};

/// A named set of parameter values.
struct Preset {
    std::string name, about;
    /// Has a value for every parameter that any of the chain's presets sets.
    std::vector<std::pair<ParameterAddress, Value>> values;
};

/// The limits within which the governor may change a chain to hold a frame rate.
struct QualityBounds {
    /// A parameter that the governor may change.
    struct GovernedParameter {
        ParameterAddress address;
        double least, usual, most;  ///< ordered by the work that they cause, so `least` may be the largest
    };

    double least_resolution = 1;
    std::vector<GovernedParameter> parameters;
};

/// One way of cutting a chain into launches.
struct Variant {
    std::string name;
    std::string about;
    /// Lists the runs of stages that share a launch. Every other stage gets its own launch. If there is no
    /// list, the planner decides.
    std::optional<std::vector<Strings>> fuse;
    std::string result;                         ///< the stage whose result is computed; empty for the last
    std::string shape;                          ///< the name of a Shape; empty for the device's default
    std::map<std::string, Extent> group_sizes;  ///< keyed by the name of a stage in the launch
    bool transfers = false;  ///< each frame uploads its inputs from the host and downloads its result
    /// Overrides the planner for some pictures, by their names. Between stages, `fuse` decides what is
    /// stored.
    std::map<std::string, Placement> schedule;

    /// Returns whether the two variants are equal apart from their names and descriptions.
    bool runs_like(const Variant& other) const;
    /// Returns what `schedule` says of a picture, if anything.
    std::optional<Placement> placement_of(const std::string& picture) const;
    std::map<std::string, std::string> schedule_in_words() const;
};

/// How a chain interprets its first input.
enum class InputKind { Any, Grid, Series };

/// Data that a feature outside the engine has read from its own keys in a chain's file. The engine stores it
/// with the chain but never reads it.
struct ChainAttachment {
    virtual ~ChainAttachment() = default;
};

/// A pipeline as its file describes it. Chains are values, so the window edits a copy.
struct Chain {
    std::string name;
    std::string about;
    InputKind input_kind = InputKind::Any;
    std::vector<StageUse> stages;
    std::vector<Variant> variants;    ///< at least one; the first is the default
    std::optional<double> step_rate;  ///< steps per second; 0 means one step per frame
    std::vector<Preset> presets;
    std::optional<QualityBounds> quality_bounds;
    std::optional<Size> sample;  ///< the size of the test card that replaces any missing input
    /// The window opens the chain's own first variant, even if `cleave tune` has found a faster one.
    bool opens_untuned = false;
    std::vector<std::shared_ptr<const ChainAttachment>> attachments;
    std::vector<Probe> probes;

    /// Returns the parameter's value, or null if there is no such parameter.
    const Value* value_at(const ParameterAddress& address) const;
    Value* value_at(const ParameterAddress& address);
    const Parameter& parameter_at(const ParameterAddress& address) const;

    /// Parses "STAGE.PARAM", or just "PARAM" if only one stage has that parameter. Throws if there is no
    /// match.
    ParameterAddress address_of(std::string_view text) const;

    /// Returns the name of the preset that matches the current values, or an empty string if none does.
    std::string current_preset() const;

    /// Returns the variant with that name, or the default variant if the name is empty.
    const Variant& variant(std::string_view wanted) const;

    /// Returns how many inputs the chain reads, not counting those that a stage stands in for.
    std::size_t inputs_needed() const;

    /// Returns whether the governor may change the chain to hold a frame rate.
    bool has_adaptive_quality() const { return quality_bounds.has_value(); }

    bool is_simulation() const;
    bool has_axes() const {
        return std::ranges::any_of(
            stages, [](const StageUse& use) { return use.stage->has_axes() && !use.bypassed; });
    }
};

/// Returns the stage that a chain's `use` key names.
using FindStage = std::function<std::shared_ptr<const Stage>(const std::string& reference)>;

/// These functions convert between an input's index and its name: 0 is "input", 1 is "input2", and so on.
std::string input_name(std::size_t index);
std::optional<std::size_t> input_index(std::string_view name);

/// Finds a result that is written "STAGE" or "STAGE/RESULT" among the stages. Throws if there is none, and
/// calls what was sought `what`.
PictureSource find_result(std::span<const StageUse> stages, std::string_view text, std::string_view what);

/// Does the same for an input of a stage, which may also be one of the chain's inputs, or an earlier frame.
PictureSource find_source(std::span<const StageUse> earlier, std::string_view text);

/// Returns the proper spelling of a picture that the chain computes: "STAGE", or "STAGE/RESULT" for another
/// of a stage's results. That is also the name of its node in a graph. Throws if there is no such picture.
std::string result_named(const Chain& chain, std::string_view name);

/// Returns a use of the stage with default values. It reads `previous`, and then "input2", "input3" and so
/// on.
StageUse make_stage_use(std::shared_ptr<const Stage> stage, const std::string& previous);

/// Returns the variant that leaves all the cuts to the planner.
Variant automatic_variant();
/// Returns a chain that has just this stage.
Chain chain_of_one(std::shared_ptr<const Stage> stage);

/// Returns the chain as it runs with `count` inputs. Stages that stand in for those inputs are removed. If
/// such a stage is a state, it stays, and takes its first value from the input. Inputs that no stage reads go
/// to the stages' optional inputs.
Chain with_inputs(Chain chain, std::size_t count);

/// Returns a chain with only the stage called `result` and the stages that it depends on. An empty name keeps
/// the whole chain.
Chain ending_at(Chain chain, const std::string& result);

/// Returns the chain without its bypassed stages. If dropping the last stage would leave the wrong result or
/// none, `identity` takes its place.
Chain without_bypassed(Chain chain, std::shared_ptr<const Stage> identity);

void apply_preset(Chain& chain, std::string_view name);

/// Applies "STAGE.PARAM=VALUE", or just "PARAM=VALUE" if only one stage has that parameter.
void apply_setting(Chain& chain, std::string_view setting);

}  // namespace cleave
