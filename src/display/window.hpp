// Declares a desktop window and the input events that it reports.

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

/// WindowOptions says how to create a Window.
struct WindowOptions {
    Size size{1280, 720};  ///< This is the size before it is scaled for the monitor.
    bool visible = true;
    bool vsync = true;
    bool use_egl = false;  ///< This matters on X11, where the default is GLX.
};

/// A Key is one press of a key.
struct Key {
    /// This is the character that it types, in lower case ("v", "?", " "), or a name such as "Ctrl+B",
    /// "Enter", "Ctrl+Shift+Left" or "F5".
    std::string name;
    std::string text;        ///< This is the character that it types, in UTF-8, if any.
    bool is_repeat = false;  ///< A key that types nothing has been held down.
};
using Keys = std::vector<Key>;

/// WindowEvents holds the user's input since the last poll, for the parts of cleave that do not get it from
/// Dear ImGui.
struct WindowEvents {
    Keys keys;
    /// These are GLFW's codes for the keys that went down.
    std::vector<int> pressed;
    Strings dropped_files;
    /// A mouse button went down at each of these positions, in framebuffer pixels.
    std::vector<Pointer> presses;
    /// If a button is still down after all the events, this is the mouse's position.
    std::optional<Pointer> held;
    bool moved = false;
    bool had_input = false;  ///< This is true after any input, even input that Dear ImGui handles.
};

/// A Window is a desktop window with its GL context. Its constructors throw if there is no display.
class Window : public GlContext {
public:
    explicit Window(const WindowOptions& options);

    /// Opens a second window that fills a monitor. Monitors are numbered from 1, and the default is the last
    /// one. The window shares the textures of `first`, which must outlive it.
    Window(const Window& first, const WindowOptions& options, std::optional<int> monitor);

    /// Processes the events of all windows, and returns those of this window. If there are none yet, it waits
    /// up to `seconds` for one.
    WindowEvents poll(double seconds);

    void make_current() const;
    void set_vsync(bool vsync) const;  ///< The window's context must be current.
    void set_visible(bool visible) const;
    void set_cursor_visible(bool visible) const;

    /// Returns the mouse's position in framebuffer pixels, even outside the window. The result's button is
    /// not set.
    Pointer pointer() const;

    void swap_buffers() const;

    /// Waits until the monitor has taken the picture. Call this after a swap, with the window's context
    /// current.
    void wait_for_monitor() const;

    void set_title(const std::string& title) const;

    bool should_close() const;
    void stay_open() const;  ///< Cancels a request to close the window.
    bool is_minimised() const;
    Size framebuffer_size() const;

    /// Returns the factor by which the user interface should be scaled, such as 2 on a HiDPI screen.
    float content_scale() const;

    /// Returns the refresh rate of the window's monitor, in hertz. If that monitor is unknown, it returns the
    /// highest rate of any monitor, or 60 if none reports a rate.
    double refresh_rate() const;

    GLFWwindow* handle() const { return window_.get(); }

private:
    /// Keeps GLFW initialised for as long as any window needs it.
    struct Glfw {
        Glfw();
        ~Glfw();
        Glfw(const Glfw&) = delete;
        Glfw& operator=(const Glfw&) = delete;
    };

    void install_callbacks();
    Pointer in_pixels(Pointer pointer) const;

    std::shared_ptr<Glfw> glfw_;
    std::unique_ptr<GLFWwindow, void (*)(GLFWwindow*)> window_;
    WindowEvents events_;
    Pointer mouse_;  // This is the mouse's state at the last event, in window coordinates.
};

}  // namespace cleave
