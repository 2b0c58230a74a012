#pragma once

#include <variant>

#include "core/timings.hpp"
#include "pipeline/graph.hpp"

namespace cleave::ui {

/// All that the panels show. They change nothing themselves, and return actions instead.
struct State {
    const Catalogue& catalogue;
    const Names& pipelines;
    const std::string& pipeline;
    const Chain& chain;
    std::string variant;
    const Names& stages;
    std::string stage;             ///< the one shown
    const Graph* graph = nullptr;  ///< what is running, for the values of automatic limits
    const Timings& timings;        ///< refreshed a few times a second, so that it can be read
    const Samples& frame_history;  ///< up to the last frame
    double budget_ms = 1000.0 / 60;

    std::string device;
    std::string interop;  ///< "shared" or "copied", and why
    std::string picture;  ///< its size, and any stretch
    const Names& notices;
    std::string error;
    std::string empty;  ///< what to say in place of a picture
    bool paused = false;
    bool building = false;
};

struct OpenPipeline {
    std::string name;
};
struct ChooseVariant {
    std::string name;
};
struct ChooseStage {
    std::string name;
};
struct SetValue {
    std::size_t step, parameter;
    Value value;
};
struct TogglePause {};
struct CloseBanner {};
struct Quit {};

using Action =
    std::variant<OpenPipeline, ChooseVariant, ChooseStage, SetValue, TogglePause, CloseBanner, Quit>;
using Actions = std::vector<Action>;

/// What the interface remembers about itself.
struct Layout {
    bool panels_shown = true;
    bool help_shown = false;
    float sidebar_width = 328;  ///< in pixels of the design
};

}  // namespace cleave::ui
