// Lists the modes in which the layer imitates the behaviour of other drivers.

#pragma once

#include <cstddef>
#include <string>

namespace sharing_layer {

/// With `small_groups`, a work-group may have at most this many work-items.
inline constexpr std::size_t small_group = 64;

/// With `late_alloc_failure`, buffers of at least this many bytes cannot be allocated.
inline constexpr std::size_t large_buffer = std::size_t{1} << 20;

/// With `small_memory`, the device has this much memory, and one allocation may take a quarter of it.
inline constexpr std::size_t small_memory_bytes = std::size_t{4} << 20;

inline constexpr std::size_t small_local_bytes = std::size_t{16} << 10;

/// Modes holds the settings from CLEAVE_LAYER_MODE.
struct Modes {
    // These modes imitate quirks of real drivers.
    bool bgra = false;                ///< A GL_RGBA8 texture becomes a CL_BGRA image.
    bool null_device = false;         ///< clGetGLContextInfoKHR succeeds, but gives a null device.
    bool context_9999 = false;        ///< Creating a sharing context fails with an undocumented code.
    bool texture_fails = false;       ///< clCreateFromGLTexture fails.
    bool wrong_pixels = false;        ///< Every call succeeds, but the texture stays magenta.
    bool null_gl_sync = false;        ///< cl_khr_gl_event is advertised, but its events are null.
    bool late_alloc_failure = false;  ///< A large buffer can be created, but no command can use it.
    bool no_arg_info = false;
    bool gpu = false;
    bool small_groups = false;
    bool no_images = false;
    bool no_doubles = false;
    bool unlisted_doubles = false;  ///< As under Wine, doubles work, but the list of extensions lacks them.
    bool small_local = false;
    bool small_memory = false;
    bool lose_device = false;  ///< After the call in CLEAVE_LAYER_FAIL fails, no existing queue works.
    bool gl_query_crashes = false;
    bool crash = false;  ///< The call in CLEAVE_LAYER_FAIL crashes instead of failing.
    bool hang = false;   ///< The call in CLEAVE_LAYER_FAIL never returns.

    // These modes imitate a real GPU. A numeric mode is written as "name=number", and 0 turns it off.
    bool gpu_beside_cpu = false;  ///< Only the first device is a GPU. Use POCL_DEVICES to add a second.
    std::size_t slow_cpu_ms = 0;  ///< Each build and launch on the second device takes this much longer.
    /// Kernels allow only this many work-items in a group, below the device's limit.
    std::size_t kernel_group = 0;
    /// This limits a work-item's private memory. Mesa reports its use, but PoCL does not.
    std::size_t private_bytes = 0;
    std::size_t watchdog_ms = 0;  ///< A launch that takes longer than this kills its queue.
    std::size_t monitor_hz = 0;   ///< Swaps wait for a monitor with this refresh rate (see monitor.cpp).
    bool waits_at_draw = false;   ///< As with Mesa, glFinish does not wait for the monitor.
    bool slow_clock = false;      ///< Time stamps are 42 times too small, as Apple's are.
    bool no_clock = false;        ///< All time stamps are 0.
    /// The platform has Mesa's name, and calls that Mesa runs on the host are violations.
    bool mesa = false;
    bool early_finish = false;  ///< clFinish does not wait, as with Mesa 22 once the queue has been flushed.

    // In these modes, calls succeed but give wrong results.
    bool spoil_reads = false;
    bool spoil_rectangles = false;
    bool spoil_maps = false;
    bool spoil_images = false;
    bool spoil_launches = false;

    /// This mode is a workaround for Oclgrind (see whole_writes.cpp).
    bool whole_writes = false;

    // In these modes, a call succeeds but the layer ignores it, as though the application had left it out.
    bool drop_acquire = false;
    bool drop_release = false;
    bool drop_wait = false;
    bool drop_glfinish = false;
};

/// Returns the modes in CLEAVE_LAYER_MODE, which is a list of names separated by commas.
Modes modes_from_environment();

/// Returns the value of CLEAVE_LAYER_FAIL. For example, "clCreateBuffer:3" makes the third such call fail.
/// Several calls can be listed, separated by commas. Any value also makes the layer count the calls.
std::string failing_call_from_environment();

}  // namespace sharing_layer
