#pragma once

#include <string_view>
#include <thread>

namespace sharing_layer {

/// A GL context, and the thread on which it was found current.
struct GlContext {
    std::string_view api = "none";  ///< or "glx" or "egl"
    void* handle = nullptr;
    void* display = nullptr;
    std::thread::id thread;

    static GlContext current();

    bool is_current() const { return current().handle == handle; }
    void require_current(std::string_view call) const;

    /// GLX cannot safely be asked about a context that may be dead, so alive means still current on
    /// its own thread. Other threads cannot tell, and pass.
    void require_alive(std::string_view call) const;
};

}  // namespace sharing_layer
