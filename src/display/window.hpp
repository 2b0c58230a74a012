#pragma once

#include <memory>
#include <string>

#include "core/image.hpp"
#include "core/names.hpp"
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
    Names keys;  ///< as typed ("v", "?", " "), or as "Ctrl+B", "Ctrl+Shift+S", "Escape" and "F5"
    std::vector<int> pressed;  ///< GLFW's codes
    Names dropped_files;
    bool moved = false;
};

/// The one window, and its GL context. Throws if there is no display.
class Window : public GlContext {
public:
    explicit Window(const WindowOptions& options);

    /// Handles events, waiting up to `seconds` for the first.
    WindowEvents poll(double seconds);
    void swap_buffers() const;
    void set_title(const std::string& title) const;

    bool should_close() const;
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

    Glfw glfw_;
    std::unique_ptr<GLFWwindow, void (*)(GLFWwindow*)> window_;
    WindowEvents events_;
};

}  // namespace cleave
