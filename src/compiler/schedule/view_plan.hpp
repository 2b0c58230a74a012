#pragma once

#include "compiler/graph/stretch.hpp"
#include "compiler/schedule/planner.hpp"
#include "core/image/image_view.hpp"

namespace cleave {

/// How the user wants a result shown. None of it changes the result, or counts in the chain's times.
struct ViewSettings {
    enum class Contrast { Usual, Automatic, Manual };
    enum class Comparison { None, Wipe, Difference };

    Contrast contrast = Contrast::Usual;  ///< which stretches only a grid that is not within 0..1
    Range manual{0, 1};
    Comparison comparison = Comparison::None;
    std::string against = "input";  ///< a stage or an input; empty for the snapshot
    ImageHandle snapshot;
    float wipe = 0.5f;  ///< the share of the width, from the left, that shows the other picture
    float gain = 8;     ///< of the difference
    bool marks = false;

    bool operator==(const ViewSettings&) const = default;
};

/// Linear sRGB, as RGBA, for an even lattice of stored colours from 0 to 1, with red changing fastest.
struct ScreenColours {
    int side = 0;  ///< 0 for colours that are sRGB already
    std::vector<float> values;
};

/// A plan that ends in its own format, and how its result is shown.
struct ViewedPlan {
    Plan plan;
    Contrast contrast;
    ScreenColours colours;
};

/// One plan that runs `shown`, and then, for the view alone, `other` and a kernel that fills the sink.
Plan with_view(ViewedPlan shown, const std::optional<ViewedPlan>& other, const ViewSettings& look,
               const PlanOptions& options, CodeCache& code);

}  // namespace cleave
