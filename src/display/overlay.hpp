#pragma once

#include <functional>

#include "display/window.hpp"

namespace cleave {

/// Dear ImGui's context, tied to a window that outlives it.
class Overlay {
public:
    explicit Overlay(const Window& window);
    ~Overlay();
    Overlay(const Overlay&) = delete;
    Overlay& operator=(const Overlay&) = delete;

    /// Call after changing the fonts, between frames.
    void reload_fonts();

    /// Calls `widgets` until they have taken all the input. Each key is given to one of the calls, in order.
    void declare(const WindowEvents& events, const std::function<void(const Strings& keys)>& widgets);

    /// Puts them over what is already drawn.
    void draw();

    /// Whether the last `draw` put anything inside that area of the framebuffer.
    bool has_drawn_in(Rect area) const;

    /// Draws what `declare` puts in the background list into another window, whose context must be current.
    /// It has the same fonts, and pixels for units.
    void draw_elsewhere(Size framebuffer, const std::function<void()>& declare);

    /// Framebuffer pixels to one of ImGui's units: above 1 only where the window system scales.
    float pixels_per_unit() const;

private:
    const Window& window_;
    std::vector<int> held_keys_;
};

}  // namespace cleave
