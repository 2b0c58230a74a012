#pragma once

#include <optional>
#include <vector>

#include "compiler/graph/units.hpp"
#include "core/image/image.hpp"
#include "core/image/image_view.hpp"
#include "runtime/pixel_statistics.hpp"
#include "session/array_excerpt.hpp"

namespace cleave {

/// What the window wants to know about the picture that it shows.
struct InspectionQuery {
    std::optional<Rect> area;
    bool histogram = false;
    bool snapshot = false;
    bool arrays = false;

    bool asks_anything() const { return area || histogram || snapshot || arrays; }
    bool operator==(const InspectionQuery&) const = default;
};

/// The answer to an InspectionQuery.
struct InspectionResult {
    Rect area;
    /// The pixels of `area`. The depth is that of the integers in which they are stored, or would be.
    Image values;
    std::optional<Histogram> histogram;
    ImageHandle snapshot;
    Units units;  ///< of the values
    /// The inputs and the last few stages that lead to the picture, and then the picture itself.
    std::vector<ArrayExcerpt> arrays;

    /// Requires `values.integers`.
    std::int64_t integer_at(int x, int y) const {
        return values.integers->at(static_cast<std::size_t>(y) * values.size.width + x);
    }

    /// Returns a value in the units of the input's file.
    double true_value(int x, int y, int channel) const {
        const float held = values.at(x, y, channel);
        return channel == 3 && !values.is_data ? held : units.true_value(held);
    }
};

}  // namespace cleave
