#pragma once

#include <memory>
#include <optional>
#include <string>

#include "core/frame_inputs.hpp"
#include "core/image/image.hpp"
#include "core/strings.hpp"
#include "display/gl_context.hpp"

struct GLFWwindow;

namespace cleave {

struct WindowOptions {
    Size size{1280, 720};  ///< before scaling for the monitor
    bool visible = true;
    bool vsync = true;
    bool use_egl = false;  ///< on X11, where GLX is the default
};

/// What the user did that Dear ImGui does not handle.
struct WindowEvents {
    Strings keys;  ///< as typed ("v", "?", " "), or as "Ctrl+B", "Ctrl+Shift+S", "Enter", "Right" and "F5"
    std::vector<int> pressed;  ///< GLFW's codes
    Strings dropped_files;
    std::vector<Pointer> presses;  ///< where a mouse button went down, in framebuffer pixels
    std::optional<Pointer> held;   ///< where the mouse is after them all, if a button is still down
    bool moved = false;
    bool had_input = false;  ///< by anything at all, even what Dear ImGui handles
};

/// A window, and its GL context. Throws if there is no display.
class Window : public GlContext {
public:
    explicit Window(const WindowOptions& options);

    /// One that fills a monitor, counted from 1, or else the last. It shares the textures of `first`, which
    /// must outlive it.
    Window(const Window& first, const WindowOptions& options, std::optional<int> monitor);

    /// Handles all windows' events, waiting up to `seconds` for the first, and returns this one's.
    WindowEvents poll(double seconds);

    void make_current() const;
    void set_vsync(bool vsync) const;  ///< while it is current
    void set_visible(bool visible) const;
    void set_cursor_visible(bool visible) const;

    /// Where the mouse is, even outside the window, in framebuffer pixels. It has no button.
    Pointer pointer() const;

    void swap_buffers() const;

    /// After a swap, while it is current: returns once the monitor has taken the picture.
    void wait_for_monitor() const;

    void set_title(const std::string& title) const;

    bool should_close() const;
    void stay_open() const;  ///< undoes should_close
    bool is_minimised() const;
    Size framebuffer_size() const;

    /// Framebuffer pixels to a pixel of the design: 2 on a HiDPI screen.
    float content_scale() const;

    /// In hertz, of the monitor that it is on; where that cannot be told, the fastest; 60 where none says.
    double refresh_rate() const;

    GLFWwindow* handle() const { return window_.get(); }

private:
    struct Glfw {
        Glfw();
        ~Glfw();
        Glfw(const Glfw&) = delete;
        Glfw& operator=(const Glfw&) = delete;
    };

    void listen();
    Pointer in_pixels(Pointer pointer) const;

    std::shared_ptr<Glfw> glfw_;
    std::unique_ptr<GLFWwindow, void (*)(GLFWwindow*)> window_;
    WindowEvents events_;
    Pointer mouse_;  // as of the last event, in the units of the window
};

}  // namespace cleave
