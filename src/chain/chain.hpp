#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "core/image/image.hpp"
#include "core/strings.hpp"
#include "language/stage.hpp"

namespace cleave {

inline constexpr std::size_t max_chain_length = 256;

/// What, besides a change to the start, makes a simulation start again.
enum class Restart { Never, OnResize, OnChange };

/// A step's part in a simulation.
struct SimulationRole {
    std::string next;  ///< the step whose result it takes on; empty unless it is a state
    Restart restart = Restart::Never;
    std::optional<Expression> repeat;
    std::map<std::string, Expression> work;  ///< done by one run, by unit
};

/// One use of a stage in a chain.
struct StageUse {
    std::string name;
    std::shared_ptr<const Stage> stage;
    std::vector<Value> values;  ///< one for each of the stage's parameters
    Strings inputs;             ///< earlier steps, or "input", "input2", …
    std::optional<ExpressionPair> size;
    std::string stands_in_for;       ///< an input that replaces this step when it is given
    bool bypassed = false;           ///< its readers get its first input instead
    LaunchSettings launch_settings;  ///< what the chain adds to its last pass's own
    std::string text;                ///< its table in the chain's file, where that is to be saved again
    SimulationRole role;
    std::string host;  ///< a C++ function that runs in its kernel's place

    /// Null if the stage has no such parameter.
    const Value* value_of(std::string_view parameter) const;
};

/// Names a parameter of a chain. Edits may have taken it away.
struct ParameterAddress {
    std::string stage_name, parameter;
    bool operator==(const ParameterAddress&) const = default;
};

struct Preset {
    std::string name, about;
    std::vector<std::pair<ParameterAddress, Value>> values;  ///< for all that any of the chain's presets sets
};

/// What the governor may change.
struct QualityBounds {
    struct GovernedParameter {
        ParameterAddress address;
        double least, usual, most;  ///< in work, which may grow as the number falls
    };

    double least_resolution = 1;
    std::vector<GovernedParameter> parameters;
};

/// One way of cutting a chain into launches.
struct Variant {
    std::string name;
    std::string about;
    /// Runs of steps that share a launch; the others get one each. Nothing leaves it to the planner.
    std::optional<std::vector<Strings>> fuse;
    std::string result;                         ///< the step that it computes; empty for the last
    std::string shape;                          ///< of its kernels; empty for the device's own
    std::map<std::string, Extent> group_sizes;  ///< each for the launch that holds the stage of that name
    bool transfers = false;  ///< each frame's inputs come from the host, and its result goes there

    /// Whatever their names.
    bool runs_like(const Variant& other) const;
};

/// What a chain makes of its first input.
enum class InputKind { Any, Grid, Series };

/// What a feature outside the engine has read from its own keys in a chain's file. The engine only carries it
/// along.
struct ChainAttachment {
    virtual ~ChainAttachment() = default;
};

/// A pipeline as its file describes it. It is a value: the window edits a copy.
struct Chain {
    std::string name;
    std::string about;
    InputKind input_kind = InputKind::Any;
    std::vector<StageUse> stages;
    std::vector<Variant> variants;    ///< at least one; the first is the default
    std::optional<double> step_rate;  ///< steps a second, or 0 for one a frame
    std::vector<Preset> presets;
    std::optional<QualityBounds> quality_bounds;
    std::optional<Size> sample;  ///< of the test card that stands for any input that is missing
    bool opens_untuned =
        false;  ///< the window shows its own first variant, even if `cleave tune` has found a faster one
    std::vector<std::shared_ptr<const ChainAttachment>> attachments;

    /// Null if there is no such parameter.
    const Value* value_at(const ParameterAddress& address) const;
    Value* value_at(const ParameterAddress& address);
    const Parameter& parameter_at(const ParameterAddress& address) const;

    /// "STAGE.PARAM", or "PARAM" where only one stage has that.
    ParameterAddress address_of(std::string_view text) const;

    /// The preset whose values it has; empty if there is none.
    std::string current_preset() const;

    /// The default for an empty name.
    const Variant& variant(std::string_view wanted) const;

    /// How many inputs it reads, leaving out those that a step stands in for.
    std::size_t inputs_needed() const;

    /// Returns whether the governor may change it to hold a frame rate.
    bool has_adaptive_quality() const { return quality_bounds.has_value(); }

    bool has_axes() const {
        return std::ranges::any_of(
            stages, [](const StageUse& use) { return use.stage->has_axes() && !use.bypassed; });
    }
};

/// Returns the stage that a chain's `use` key names.
using FindStage = std::function<std::shared_ptr<const Stage>(const std::string& reference)>;

/// "input" for 0, "input2" for 1, and back.
std::string input_name(std::size_t index);
std::optional<std::size_t> input_index(std::string_view name);

/// A step with default values, reading `previous` and then the further inputs.
StageUse make_stage_use(std::shared_ptr<const Stage> stage, const std::string& previous);

Variant automatic_variant();
Chain chain_of_one(std::shared_ptr<const Stage> stage);

/// The chain as it runs with `count` inputs: steps that stand in for them are gone. A state that does
/// stays, and reads its input for its first value.
Chain with_inputs(Chain chain, std::size_t count);

/// Only the step called `result`, and those that it is made from. An empty name leaves the chain whole.
Chain ending_at(Chain chain, const std::string& result);

/// The chain as it runs, with no bypassed steps. `identity` stands for a last one that cannot just go.
Chain without_bypassed(Chain chain, std::shared_ptr<const Stage> identity);

void apply_preset(Chain& chain, std::string_view name);

/// Applies "STAGE.PARAM=VALUE", or "PARAM=VALUE" where only one stage has that parameter.
void apply_setting(Chain& chain, std::string_view setting);

}  // namespace cleave
