#pragma once

#include <cstdint>

#include "compiler/graph/units.hpp"
#include "core/image/image.hpp"
#include "core/image/image_view.hpp"
#include "runtime/pixel_statistics.hpp"

namespace cleave {

/// What the window wants to know about the picture that it shows.
struct InspectionQuery {
    std::optional<Rect> area;
    bool histogram = false;
    bool snapshot = false;

    bool asks_anything() const { return area || histogram || snapshot; }
    bool operator==(const InspectionQuery&) const = default;
};

struct InspectionResult {
    Rect area;
    Image values;  ///< of that area. Its depth is that of the integers that they are, or would be, stored as
    std::optional<Histogram> histogram;
    ImageHandle snapshot;
    Units units;  ///< of the values

    /// As the input's file would hold it.
    double true_value(int x, int y, int channel) const {
        const float held = values.at(x, y, channel);
        return channel == 3 ? held : units.true_value(held);
    }
};

}  // namespace cleave
