#pragma once

#include <algorithm>
#include <cmath>

#include "core/range.hpp"

namespace cleave {

/// The places along one axis that a pixel at position p may read: `scale * p` plus any of the offsets. The
/// offsets are empty if it reads nothing, and infinite if nothing could be proved.
struct Reach {
    Range offsets = Range::none();
    double scale = 1;

    static Reach own_place() { return {{0, 0}}; }
    static Reach anywhere() { return {{-HUGE_VAL, HUGE_VAL}}; }

    bool is_empty() const { return offsets.is_empty(); }
    bool is_bounded() const { return offsets.low > -HUGE_VAL && offsets.high < HUGE_VAL; }
    /// Returns how many places one pixel may read.
    double count() const { return is_empty() ? 0 : std::floor(offsets.high - offsets.low) + 1; }

    void include(const Reach& other) {
        if (other.is_empty()) return;
        if (is_empty()) scale = other.scale;
        offsets.include(scale == other.scale ? other.offsets : anywhere().offsets);
    }

    /// Returns the places that are read if each of these places reads as `next` says.
    Reach then(const Reach& next) const {
        if (is_empty() || next.is_empty()) return {};
        return {{next.scale * offsets.low + next.offsets.low, next.scale * offsets.high + next.offsets.high},
                scale * next.scale};
    }

    /// A read beyond an edge moves back towards the reader's own place, so this adds all that lies between.
    Reach clamped() const {
        return is_empty() ? *this : Reach{{std::min(offsets.low, 0.0), std::max(offsets.high, 0.0)}, scale};
    }

    bool operator==(const Reach&) const = default;
};

/// The pixels of one input that a stage may read, relative to its own pixel.
struct InputFootprint {
    Reach across, down;

    static InputFootprint own_pixel() { return {Reach::own_place(), Reach::own_place()}; }
    static InputFootprint anywhere() { return {Reach::anywhere(), Reach::anywhere()}; }

    bool is_empty() const { return across.is_empty(); }
    bool is_bounded() const { return across.is_bounded() && down.is_bounded(); }
    bool is_scaled() const { return across.scale != 1 || down.scale != 1; }
    bool is_pointwise() const { return is_empty() || *this == own_pixel(); }
    double area() const { return is_empty() ? 0 : across.count() * down.count(); }

    void include(const InputFootprint& other) {
        across.include(other.across);
        down.include(other.down);
    }
    InputFootprint then(const InputFootprint& next) const {
        return {across.then(next.across), down.then(next.down)};
    }
    InputFootprint clamped() const { return {across.clamped(), down.clamped()}; }

    bool operator==(const InputFootprint&) const = default;
};

}  // namespace cleave
