// Imitates a monitor that swaps must wait for, because Xvfb has none. As with real drivers, the swap returns
// at once, and the wait happens in the next GL call. GLFW's calls reach this file only if the layer is also
// in LD_PRELOAD.

#include "layer.hpp"

#include <dlfcn.h>

#include <thread>

namespace sharing_layer {

void wait_for_monitor(bool touches_back_buffer) {
    if (layer().modes.monitor_hz == 0 || (layer().modes.waits_at_draw && !touches_back_buffer)) return;
    std::this_thread::sleep_until(
        locked([](Layer& state) { return state.swaps[GlContext::current().handle].shown_at; }));
}

}  // namespace sharing_layer

// NOLINTBEGIN(readability-identifier-naming): the names are GLFW's

extern "C" [[gnu::visibility("default")]] void glfwSwapInterval(int interval) {
    using namespace sharing_layer;
    reinterpret_cast<void (*)(int)>(dlsym(RTLD_NEXT, "glfwSwapInterval"))(interval);
    locked([&](Layer& state) { state.swaps[GlContext::current().handle].interval = interval; });
}

extern "C" [[gnu::visibility("default")]] void glfwSwapBuffers(void* window) {
    using namespace sharing_layer;
    hook_glad();
    wait_for_monitor(true);
    reinterpret_cast<void (*)(void*)>(dlsym(RTLD_NEXT, "glfwSwapBuffers"))(window);
    locked([](Layer& state) {
        Swaps& swaps = state.swaps[GlContext::current().handle];
        if (swaps.interval == 0 || state.modes.monitor_hz == 0) return;
        const auto period =
            std::chrono::nanoseconds(std::chrono::seconds(1)) / static_cast<int>(state.modes.monitor_hz);
        const auto now = std::chrono::steady_clock::now();
        swaps.shown_at = now - now.time_since_epoch() % period + period;
        ++state.vsyncs;
    });
}

// NOLINTEND(readability-identifier-naming)
