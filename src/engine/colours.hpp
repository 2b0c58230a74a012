#pragma once

#include "engine/request.hpp"

// Which colour space a chain works in, and what the screen must do to show it.
namespace cleave {

/// Brings the pictures whose colours meet in a result into one space: sRGB beside a colour map's, else HDR or
/// linear light, else a video's, else the first colour picture's. It remembers them, so that a change of
/// parameter converts nothing.
class InputColourConverter {
public:
    /// The request with those inputs' pictures, or first frames, converted. `whole` is its graph.
    Request converted(Request request, const Graph& whole);

    /// For the further frames of the last request's inputs, as in a Plan.
    const std::map<std::size_t, std::function<void(Image&)>>& frame_conversions() const {
        return frame_conversions_;
    }

private:
    struct Known {
        ImageHandle given, converted;
        ColourSpace space;
    };
    std::map<std::size_t, Known> known_;  // by input
    std::map<std::size_t, std::function<void(Image&)>> frame_conversions_;
};

/// Of the last node of `graph`, which is a part of `whole`. Nothing if its numbers are not colours.
std::optional<ColourSpace> colour_of(const Request& request, const Graph& whole, const Graph& graph);

/// Works out how the screen shows each colour space, and remembers the last few.
class ScreenColourCache {
public:
    const ScreenColours& of(const ColourSpace& space);

private:
    std::vector<std::pair<ColourSpace, ScreenColours>> known_;
};

}  // namespace cleave
