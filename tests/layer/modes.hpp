#pragma once

#include <cstddef>

namespace sharing_layer {

/// The most work-items in a group under `small_groups`.
inline constexpr std::size_t small_group = 64;

/// The fewest bytes that cannot be allocated under `late_alloc_failure`.
inline constexpr std::size_t large_buffer = std::size_t{1} << 20;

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

    // Mutations: the call succeeds but does not count, as though the application had left it out.
    bool drop_acquire = false;
    bool drop_release = false;
    bool drop_wait = false;
    bool drop_glfinish = false;
};

/// The modes named, with commas between, in CLEAVE_LAYER_MODE.
Modes modes_from_environment();

}  // namespace sharing_layer
