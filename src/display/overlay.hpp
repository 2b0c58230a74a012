// Declares Overlay, which draws the user interface over the picture.

#pragma once

#include <functional>

#include "display/window.hpp"

namespace cleave {

/// An Overlay owns the Dear ImGui context for a window. The window must outlive it.
class Overlay {
public:
    explicit Overlay(const Window& window);
    ~Overlay();
    Overlay(const Overlay&) = delete;
    Overlay& operator=(const Overlay&) = delete;

    /// Call this between frames, after changing the fonts.
    void reload_fonts();

    /// Calls `widgets` to declare the user interface, as many times as it takes to consume all the input.
    /// Each key is passed to exactly one of the calls, in the order of typing.
    void declare(const WindowEvents& events, const std::function<void(const Keys& keys)>& widgets);

    /// Draws the declared widgets over the framebuffer's contents.
    void draw();

    /// Returns whether the last `draw` put anything inside that area of the framebuffer.
    bool has_drawn_in(Rect area) const;

    /// Draws into another window, whose GL context must be current. `declare` adds shapes to ImGui's
    /// background draw list. It can use the same fonts, and its coordinates are framebuffer pixels.
    void draw_elsewhere(Size framebuffer, const std::function<void()>& declare);

    /// Returns the number of framebuffer pixels in one of ImGui's units. This is above 1 only if the window
    /// system scales windows.
    float pixels_per_unit() const;

private:
    const Window& window_;
    std::vector<int> held_keys_;
};

}  // namespace cleave
