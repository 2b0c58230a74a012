// Opens windows with GLFW, and collects their input events.

#include "display/window.hpp"

#include <glad/gl.h>
#define GLFW_INCLUDE_NONE
#include <GLFW/glfw3.h>
#include <imgui_internal.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <span>
#include <utility>

#include "core/error.hpp"
#include "core/image/viewport.hpp"

namespace cleave {
namespace {

std::string last_glfw_error() {
    const char* description = nullptr;
    glfwGetError(&description);
    return description != nullptr ? description : "no reason given";
}

GLFWmonitor* monitor_numbered(std::optional<int> number) {
    int count = 0;
    GLFWmonitor** monitors = glfwGetMonitors(&count);
    if (count == 0 || number > count)
        throw Error("there is no monitor {}; this display has {}", number.value_or(1), count);
    return monitors[number.value_or(count) - 1];
}

GLFWwindow* create_window(WindowOptions options, GLFWmonitor* monitor = nullptr,
                          GLFWwindow* sharing = nullptr) {
    if (monitor != nullptr) {
        // Ask for the monitor's current video mode, or GLFW would switch the monitor to another.
        const GLFWvidmode* mode = glfwGetVideoMode(monitor);
        options.size = {mode->width, mode->height};
        glfwWindowHint(GLFW_REFRESH_RATE, mode->refreshRate);
        // The window must stay on screen when the main window takes the focus.
        glfwWindowHint(GLFW_AUTO_ICONIFY, GLFW_FALSE);
    }
    glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 3);
    glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, 3);
    glfwWindowHint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_CORE_PROFILE);
    glfwWindowHint(GLFW_CONTEXT_CREATION_API,
                   options.use_egl ? GLFW_EGL_CONTEXT_API : GLFW_NATIVE_CONTEXT_API);
    glfwWindowHint(GLFW_VISIBLE, options.visible ? GLFW_TRUE : GLFW_FALSE);
    glfwWindowHint(GLFW_SCALE_TO_MONITOR, GLFW_TRUE);
    glfwWindowHint(GLFW_DEPTH_BITS, 0);
    glfwWindowHint(GLFW_STENCIL_BITS, 0);
    glfwWindowHintString(GLFW_X11_CLASS_NAME, "cleave");
    glfwWindowHintString(GLFW_X11_INSTANCE_NAME, "cleave");
    GLFWwindow* window = glfwCreateWindow(options.size.width, options.size.height,
                                          monitor != nullptr ? "cleave show" : "cleave", monitor, sharing);
    if (window == nullptr) throw Error("cannot open a window with OpenGL 3.3 ({})", last_glfw_error());
    return window;
}

/// Returns the name of a key that types no character, or an empty name if cleave does not use that key.
std::string name_of_key(int key) {
    if (key >= GLFW_KEY_F1 && key <= GLFW_KEY_F12) return fmt::format("F{}", key - GLFW_KEY_F1 + 1);
    switch (key) {
        case GLFW_KEY_ENTER:
        case GLFW_KEY_KP_ENTER: return "Enter";
        case GLFW_KEY_ESCAPE: return "Escape";
        case GLFW_KEY_TAB: return "Tab";
        case GLFW_KEY_BACKSPACE: return "Backspace";
        case GLFW_KEY_DELETE: return "Delete";
        case GLFW_KEY_INSERT: return "Insert";
        case GLFW_KEY_LEFT: return "Left";
        case GLFW_KEY_RIGHT: return "Right";
        case GLFW_KEY_UP: return "Up";
        case GLFW_KEY_DOWN: return "Down";
        case GLFW_KEY_HOME: return "Home";
        case GLFW_KEY_END: return "End";
        case GLFW_KEY_PAGE_UP: return "PageUp";
        case GLFW_KEY_PAGE_DOWN: return "PageDown";
        default: return {};
    }
}

/// Returns the name that a character's key has in a shortcut. If the layout has another alphabet, the key is
/// named as on an English one, so that Ctrl+C still copies.
std::string name_in_shortcut(int key, int scancode) {
    if (key == GLFW_KEY_SPACE) return "Space";
    const char* typed = glfwGetKeyName(key, scancode);
    if (typed == nullptr) return {};
    const int code = static_cast<unsigned char>(typed[0]);
    return {static_cast<char>(code < 128 ? std::toupper(code) : key)};
}

/// Returns a key's name with its modifiers, or an empty name if the key just types a character.
std::string name_of_press(int key, int scancode, int modifiers) {
    const bool ctrl = (modifiers & GLFW_MOD_CONTROL) != 0, alt = (modifiers & GLFW_MOD_ALT) != 0;
    std::string name = name_of_key(key);
    // Windows reports AltGr, which types brackets on many keyboards, as Ctrl and Alt.
    if (name.empty() && ctrl && !alt) name = name_in_shortcut(key, scancode);
    if (name.empty()) return {};
    return fmt::format("{}{}{}{}", ctrl ? "Ctrl+" : "", alt ? "Alt+" : "",
                       (modifiers & GLFW_MOD_SHIFT) != 0 ? "Shift+" : "", name);
}

Key key_that_types(unsigned code) {
    std::array<char, 5> text{};
    ImTextCharToUtf8(text.data(), code);
    return {lower_case(text.data()), text.data()};
}

}  // namespace

Window::Glfw::Glfw() {
    if (glfwInit() == GLFW_FALSE)
        throw Error("cannot open a display ({}); only `view` needs one, so try `cleave render`",
                    last_glfw_error());
}

Window::Glfw::~Glfw() {
    glfwTerminate();
}

Window::Window(const WindowOptions& options)
    : glfw_(std::make_shared<Glfw>()), window_(create_window(options), glfwDestroyWindow) {
    make_current();
    if (gladLoadGL(glfwGetProcAddress) == 0) throw Error("cannot load OpenGL's functions");
    set_vsync(options.vsync);
    glfwSetWindowSizeLimits(handle(), 320, 240, GLFW_DONT_CARE, GLFW_DONT_CARE);
    install_callbacks();
}

Window::Window(const Window& first, const WindowOptions& options, std::optional<int> monitor)
    : glfw_(first.glfw_),
      window_(create_window(options, monitor_numbered(monitor), first.handle()), glfwDestroyWindow) {
    make_current();
    set_vsync(options.vsync);
    install_callbacks();
}

void Window::install_callbacks() {
    glfwSetWindowUserPointer(handle(), this);
    static constexpr auto owner_of = [](GLFWwindow* window) {
        return static_cast<Window*>(glfwGetWindowUserPointer(window));
    };
    static constexpr auto events_of = [](GLFWwindow* window) { return &owner_of(window)->events_; };
    glfwSetCharCallback(handle(), [](GLFWwindow* window, unsigned code) {
        events_of(window)->keys.push_back(key_that_types(code));
    });
    glfwSetKeyCallback(handle(), [](GLFWwindow* window, int key, int scancode, int action, int modifiers) {
        events_of(window)->had_input = true;
        if (action == GLFW_RELEASE) return;
        if (action == GLFW_PRESS && key != GLFW_KEY_UNKNOWN) events_of(window)->pressed.push_back(key);
        if (std::string name = name_of_press(key, scancode, modifiers); !name.empty())
            events_of(window)->keys.push_back({std::move(name), "", action == GLFW_REPEAT});
    });
    glfwSetCursorPosCallback(handle(), [](GLFWwindow* window, double x, double y) {
        events_of(window)->had_input = true;
        Pointer& mouse = owner_of(window)->mouse_;
        mouse = {x, y, mouse.button};
    });
    glfwSetMouseButtonCallback(handle(), [](GLFWwindow* window, int, int action, int) {
        events_of(window)->had_input = true;
        Pointer& mouse = owner_of(window)->mouse_;
        const auto is_down = [&](int button) { return glfwGetMouseButton(window, button) == GLFW_PRESS; };
        const int button = is_down(GLFW_MOUSE_BUTTON_LEFT) ? 1 : is_down(GLFW_MOUSE_BUTTON_RIGHT) ? 2 : 0;
        if (std::exchange(mouse.button, button) != button && action == GLFW_PRESS)
            events_of(window)->presses.push_back(mouse);
    });
    const auto note_input = [](GLFWwindow* window, auto...) { events_of(window)->had_input = true; };
    glfwSetCursorEnterCallback(handle(), note_input);
    glfwSetScrollCallback(handle(), note_input);
    glfwSetWindowFocusCallback(handle(), note_input);
    glfwSetWindowRefreshCallback(handle(), note_input);
    glfwSetFramebufferSizeCallback(handle(), note_input);
    glfwSetWindowContentScaleCallback(handle(), note_input);
    glfwSetWindowPosCallback(handle(), [](GLFWwindow* window, int, int) { events_of(window)->moved = true; });
    glfwSetDropCallback(handle(), [](GLFWwindow* window, int count, const char** paths) {
        events_of(window)->dropped_files.assign(paths, paths + count);
    });
}

WindowEvents Window::poll(double seconds) {
    if (seconds > 0)
        glfwWaitEventsTimeout(seconds);
    else
        glfwPollEvents();
    WindowEvents events = std::exchange(events_, {});
    events.had_input =
        events.had_input || events.moved || !events.keys.empty() || !events.dropped_files.empty();
    if (mouse_.button != 0) events.held = in_pixels(mouse_);
    for (Pointer& press : events.presses) press = in_pixels(press);
    return events;
}

void Window::make_current() const {
    glfwMakeContextCurrent(handle());
}

void Window::set_vsync(bool vsync) const {
    glfwSwapInterval(vsync ? 1 : 0);
}

void Window::set_visible(bool visible) const {
    visible ? glfwShowWindow(handle()) : glfwHideWindow(handle());
}

void Window::set_cursor_visible(bool visible) const {
    glfwSetInputMode(handle(), GLFW_CURSOR, visible ? GLFW_CURSOR_NORMAL : GLFW_CURSOR_HIDDEN);
}

Pointer Window::pointer() const {
    Pointer pointer;
    glfwGetCursorPos(handle(), &pointer.x, &pointer.y);
    return in_pixels(pointer);
}

Pointer Window::in_pixels(Pointer pointer) const {
    int width = 0;
    glfwGetWindowSize(handle(), &width, nullptr);
    const double scale = framebuffer_size().width / std::max(1.0, 1.0 * width);
    return {pointer.x * scale, pointer.y * scale, pointer.button};
}

void Window::swap_buffers() const {
    glfwSwapBuffers(handle());
}

// Most drivers return from a swap at once. They wait for the monitor later, in glFinish or in the next call
// that touches the back buffer. Clearing one pixel forces that wait to happen here, so that it is not counted
// as part of the next frame's work.
void Window::wait_for_monitor() const {
    glEnable(GL_SCISSOR_TEST);
    glScissor(0, 0, 1, 1);
    glClear(GL_COLOR_BUFFER_BIT);
    glDisable(GL_SCISSOR_TEST);
    glFinish();
}

void Window::set_title(const std::string& title) const {
    glfwSetWindowTitle(handle(), title.c_str());
}

bool Window::should_close() const {
    return glfwWindowShouldClose(handle()) == GLFW_TRUE;
}

void Window::stay_open() const {
    glfwSetWindowShouldClose(handle(), GLFW_FALSE);
}

bool Window::is_minimised() const {
    return glfwGetWindowAttrib(handle(), GLFW_ICONIFIED) == GLFW_TRUE || framebuffer_size().area() == 0;
}

Size Window::framebuffer_size() const {
    Size size;
    glfwGetFramebufferSize(handle(), &size.width, &size.height);
    return size;
}

float Window::content_scale() const {
    float scale = 1;
    glfwGetWindowContentScale(handle(), &scale, nullptr);
    return std::clamp(scale, 1.0f, 4.0f);
}

double Window::refresh_rate() const {
    // Wayland does not give a window's position, and reports an error instead. Clear any earlier error first.
    glfwGetError(nullptr);
    int x = 0, y = 0, width = 0, height = 0;
    glfwGetWindowPos(handle(), &x, &y);
    glfwGetWindowSize(handle(), &width, &height);
    const bool is_placed = glfwGetError(nullptr) == GLFW_NO_ERROR;
    const Rect middle{x + width / 2, y + height / 2, {1, 1}};

    int count = 0, fastest = 0;
    GLFWmonitor** monitors = glfwGetMonitors(&count);
    for (GLFWmonitor* monitor : std::span(monitors, count)) {
        const GLFWvidmode* mode = glfwGetVideoMode(monitor);
        if (mode == nullptr || mode->refreshRate <= 0) continue;
        glfwGetMonitorPos(monitor, &x, &y);
        if (is_placed && overlap(middle, {x, y, {mode->width, mode->height}})) return mode->refreshRate;
        fastest = std::max(fastest, mode->refreshRate);
    }
    return fastest > 0 ? fastest : 60;
}

}  // namespace cleave
