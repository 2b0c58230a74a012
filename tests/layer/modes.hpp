#pragma once

#include <cstddef>
#include <string>

namespace sharing_layer {

/// The most work-items in a group under `small_groups`.
inline constexpr std::size_t small_group = 64;

/// The fewest bytes that cannot be allocated under `late_alloc_failure`.
inline constexpr std::size_t large_buffer = std::size_t{1} << 20;

/// The device's memory under `small_memory`, of which one allocation may take a quarter.
inline constexpr std::size_t small_memory_bytes = std::size_t{4} << 20;

inline constexpr std::size_t small_local_bytes = std::size_t{16} << 10;

struct Modes {
    // Quirks of real drivers.
    bool bgra = false;                ///< GL_RGBA8 arrives as CL_BGRA
    bool null_device = false;         ///< the GL query succeeds, with a null device
    bool context_9999 = false;        ///< creating a sharing context fails with an unlisted code
    bool texture_fails = false;       ///< clCreateFromGLTexture fails
    bool wrong_pixels = false;        ///< every call succeeds, but the texture stays poisoned
    bool null_gl_sync = false;        ///< cl_khr_gl_event is advertised, and its events are null
    bool late_alloc_failure = false;  ///< a large buffer is created, but no command can use it
    bool no_arg_info = false;
    bool gpu = false;
    bool small_groups = false;
    bool no_images = false;
    bool no_doubles = false;
    bool small_local = false;
    bool small_memory = false;
    bool lose_device = false;  ///< once the call in CLEAVE_LAYER_FAIL has failed, no existing queue works
    bool gl_query_crashes = false;
    bool crash = false;  ///< the call in CLEAVE_LAYER_FAIL crashes, in place of failing
    bool hang = false;   ///< or never returns

    // What a real GPU has. Those with a number are given as "name=number", and are off at 0.
    bool gpu_beside_cpu = false;   ///< only the first device is a GPU; POCL_DEVICES gives a second
    std::size_t slow_cpu_ms = 0;   ///< each build and launch on that second device takes this much longer
    std::size_t kernel_group = 0;  ///< the most work-items in any kernel's group, though the device says more
    std::size_t private_bytes = 0;  ///< the most for a work-item. Mesa counts them, and PoCL does not
    std::size_t watchdog_ms = 0;    ///< a longer launch kills its queue
    std::size_t monitor_hz = 0;     ///< see monitor.cpp
    bool waits_at_draw = false;     ///< glFinish does not wait for the monitor, as with Mesa
    bool slow_clock = false;        ///< time stamps are 42 times too small, as Apple's are
    bool no_clock = false;          ///< they are all 0
    bool mesa = false;              ///< it has that name, and calls that Mesa does on the host are misuses

    // Wrong results from calls that succeed.
    bool spoil_reads = false;
    bool spoil_rectangles = false;
    bool spoil_maps = false;
    bool spoil_images = false;
    bool spoil_launches = false;

    bool whole_writes = false;  ///< for Oclgrind

    // Mutations: the call succeeds but does not count, as though the application had left it out.
    bool drop_acquire = false;
    bool drop_release = false;
    bool drop_wait = false;
    bool drop_glfinish = false;
};

/// The modes named, with commas between, in CLEAVE_LAYER_MODE.
Modes modes_from_environment();

/// CLEAVE_LAYER_FAIL, such as "clCreateBuffer:3" for the third such call, or several with commas between.
/// Any value has the calls counted.
std::string failing_call_from_environment();

}  // namespace sharing_layer
