#pragma once

#include <functional>
#include <map>
#include <optional>
#include <utility>
#include <vector>

#include "engine/request.hpp"

// This file decides which colour space a chain works in, and how the screen must convert it.
namespace cleave {

/// Converts all the pictures that contribute to a result to one colour space. That space is sRGB if the chain
/// has a colour map. Otherwise it is an input's own, in this order of preference: HDR, linear light, a colour
/// input before a grey one, and a video before a still. Converted pictures are cached, so that changing a
/// parameter converts nothing again.
class InputColourConverter {
public:
    /// Returns the request with its pictures, or the first frames of its videos, converted. `whole` is the
    /// request's graph.
    Request converted(Request request, const Graph& whole);

    /// Returns the functions that convert the later frames of the last request's inputs, by input index.
    const std::map<std::size_t, std::function<void(Image&)>>& frame_conversions() const {
        return frame_conversions_;
    }

private:
    /// An input's picture, before and after its conversion to `space`.
    struct Conversion {
        ImageHandle given, converted;
        ColourSpace space;
    };
    std::map<std::size_t, Conversion> cache_;  // by input index
    std::map<std::size_t, std::function<void(Image&)>> frame_conversions_;
};

/// Returns the colour space of the last node of `graph`, which is a part of `whole`. Returns nothing if that
/// node's values are not colours.
std::optional<ColourSpace> colour_of(const Request& request, const Graph& whole, const Graph& graph);

/// Computes the lookup table with which the screen shows a colour space, and caches the last few tables.
class ScreenColourCache {
public:
    const ScreenColours& of(const ColourSpace& space);

private:
    std::vector<std::pair<ColourSpace, ScreenColours>> cache_;
};

}  // namespace cleave
