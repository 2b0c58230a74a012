#pragma once

#include <optional>
#include <string>
#include <vector>

#include "compiler/graph/stretch.hpp"
#include "compiler/schedule/planner.hpp"
#include "core/image/image_view.hpp"

namespace cleave {

/// Says how the user wants a result displayed. These settings do not change the result, and their cost is not
/// counted in the chain's times.
struct ViewSettings {
    enum class Contrast { Usual, Automatic, Manual };
    enum class Comparison { None, Wipe, Difference };

    Contrast contrast = Contrast::Usual;  ///< Usual stretches only a grid that is not within 0..1
    Range manual{0, 1};
    Comparison comparison = Comparison::None;
    std::string against = "input";  ///< the stage or input to compare with; empty for the snapshot
    ImageHandle snapshot;
    float wipe = 0.5f;  ///< the share of the width, from the left, that shows the other picture
    float gain = 8;     ///< multiplies the difference
    bool marks = false;
    /// The one channel of data to show. Otherwise two channels are shown as vectors, and more as red, green
    /// and blue.
    std::optional<int> channel;

    bool operator==(const ViewSettings&) const = default;
};

/// A 3-D look-up table from stored colours to linear sRGB, as RGBA. Its entries form an even lattice from 0
/// to 1, with red changing fastest.
struct ScreenColours {
    int side = 0;  ///< the number of entries along each axis; 0 if the colours are already sRGB
    std::vector<float> values;
};

/// A plan with a native sink, and the contrast and colours with which its result is displayed.
struct ViewedPlan {
    Plan plan;
    Contrast contrast;
    ScreenColours colours;
};

/// Returns a plan that runs `shown`, then `other`, and then a kernel that writes the displayed picture to the
/// sink. The launches after `shown` are marked `for_view`.
Plan with_view(ViewedPlan shown, const std::optional<ViewedPlan>& other, const ViewSettings& view,
               const PlanOptions& options, CodeCache& code);

}  // namespace cleave
