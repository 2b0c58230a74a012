// Declares the layer's record of an application's GL context.

#pragma once

#include <string_view>
#include <thread>

namespace sharing_layer {

/// A GlContext identifies a GL context, and the thread on which the layer found it current.
struct GlContext {
    std::string_view api = "none";  ///< This is "glx", "egl" or "none".
    void* handle = nullptr;
    void* display = nullptr;
    std::thread::id thread;

    static GlContext current();

    bool is_current() const { return current().handle == handle; }
    void require_current(std::string_view call) const;

    /// Reports a violation if the context has been destroyed. It is unsafe to ask GLX about a context that
    /// may be dead, so this checks that the context is still current on its own thread. On other threads the
    /// check always passes.
    void require_alive(std::string_view call) const;
};

}  // namespace sharing_layer
