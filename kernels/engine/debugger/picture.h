// The debugger puts this header before a source that it has rewritten to make a picture of one variable. The picture
// is zero where the variable was never set, so a value of zero is stored as -0. variable.cl undoes that.
#pragma clang diagnostic ignored "-Wunused-value"

#define CLEAVE_INLINE static inline __attribute__((always_inline))

// Each function of the source gets a pointer to this.
typedef struct {
    float4 value;
#ifdef CLEAVE_IS_KERNEL
    global float4* picture;
    size_t output;
    int width, height, pixel_bytes;
    int pixel;  // This is the last pixel that the work-item wrote, or -1.
    int2 place;
#endif
} CleaveTrace;

CLEAVE_INLINE void cleave_set(CleaveTrace* t, int follows_writes, float4 value) {
    t->value = value;
    if (value.x == 0.0f) t->value.x = -0.0f;
#ifdef CLEAVE_IS_KERNEL
    if (follows_writes && t->pixel >= 0) t->picture[t->pixel] = t->value;
#endif
}

#define CLEAVE_FROM_1(v) (float4)((float)(v), 0.0f, 0.0f, 0.0f)
#define CLEAVE_FROM_2(v) (float4)(convert_float2(v), 0.0f, 0.0f)
#define CLEAVE_FROM_3(v) (float4)(convert_float3(v), 0.0f)
#define CLEAVE_FROM_4(v) convert_float4(v)
#define CLEAVE_FROM_RGBA8(v) float4_from_Rgba8(v)

// Defines a function that keeps a value and passes it on.
#ifdef CLEAVE_COMPUTES_ALL
#define CLEAVE_KEEPER(name, Type, WIDENED)                                    \
    CLEAVE_INLINE Type name(CleaveTrace* t, int follows_writes, Type value) { \
        volatile Type kept = value;                                           \
        return value;                                                         \
    }
#else
#define CLEAVE_KEEPER(name, Type, WIDENED)                                    \
    CLEAVE_INLINE Type name(CleaveTrace* t, int follows_writes, Type value) { \
        cleave_set(t, follows_writes, WIDENED(value));                        \
        return value;                                                         \
    }
#endif

#ifdef CLEAVE_IS_KERNEL
CLEAVE_INLINE CleaveTrace cleave_begin_item(global float4* picture, size_t output, int width, int height, int pixel_bytes) {
    const CleaveTrace t = { (float4)(0.0f), picture, output, width, height, pixel_bytes, -1 };
    return t;
}

// A pixel gets the value that the variable has when the kernel writes that pixel.
CLEAVE_INLINE global char* cleave_write_buffer(CleaveTrace* t, global char* place, size_t bytes) {
    const size_t offset = (size_t)place - t->output, pixels = (size_t)t->width * t->height;
    if (t->output == 0 || offset >= pixels * t->pixel_bytes) return place;
    for (size_t i = offset / t->pixel_bytes; i < pixels && i * t->pixel_bytes < offset + bytes; ++i)
        t->picture[t->pixel = i] = t->value;
    return place;
}

CLEAVE_INLINE void cleave_write_image(CleaveTrace* t) {
    if ((uint)t->place.x < t->width && (uint)t->place.y < t->height)
        t->picture[t->pixel = t->place.y * t->width + t->place.x] = t->value;
}

// A work-item that wrote nothing keeps the pixel at its own position, if work-items and pixels match.
CLEAVE_INLINE void cleave_end_item(CleaveTrace* t, int axes) {
    const size_t x = get_global_id(0), y = get_global_id(1);
    if (t->pixel >= 0) return;
    if (axes == 1 && x < (size_t)t->width * t->height) t->picture[x] = t->value;
    if (axes == 2 && x < t->width && y < t->height) t->picture[y * t->width + x] = t->value;
}
#else
// `value_at` gives NaN for a transparent pixel only in a stage that has one channel, and the picture has four.
CLEAVE_INLINE float cleave_value_at(Image in, int x, int y) {
    return alpha_at(in, x, y) <= 0.0f ? NAN : value_at(in, x, y);
}
#endif

#include "sites.h"
