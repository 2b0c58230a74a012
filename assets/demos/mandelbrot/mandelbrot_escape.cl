// These kernels iterate z = z² + c for each pixel. The loop that both of them use is in mandelbrot_escape.h.

//@ format = 1
//@ about = "How many times z becomes z² + c before it escapes, as a smooth number, or -1 if it stays"
//@ size = ["width", "height"]
//@ group_size = [8, 8]
//@ clear = false
//@ slices = true
//@ on_cpu = "escape_on_cpu"
//@ escape_on_cpu.work_size = ["ceil(width / 16)", "ceil(height / 4)"]
//@ escape_on_cpu.group_size = [8, 1]
#include "mandelbrot.h"

// The escape time is the moment at which |z|² passes FAR. It is a fraction, which lies between two iterations.
#define FAR 0x1p15f
#define LOG2_FAR 15.0f
#define INSIDE -1.0f

#define INLINE static inline __attribute__((always_inline))
#define EACH_ROW _Pragma("unroll") for (int r = 0; r < ROWS; ++r)

// On a GPU, each work-item computes one pixel. Work-groups are square, because nearby pixels need about the same
// number of iterations.
#define Real float
#define Whole int
#define AS_REAL as_float
#define AS_WHOLE as_int
#define ANY(flag) (flag)
#define ROWS 1
#define NAMED(name) name##_1
#include "mandelbrot_escape.h"

kernel void escape(global const float* series, int series_width, int series_height, global float* out, int width,
                   int height,
                   int iterations  // = 300 [3, 20000] The most for a pixel, beyond those that all pixels share
) {
    const int x = get_global_id(0), y = get_global_id(1);
    if (x >= width || y >= height) return;
    float time;
    escape_times_1(&time, x, y, series, width, height, iterations);
    out[y * width + x] = time;
}

INLINE bool any_lane(int16 flags) {
#if defined(__clang__) && defined(__AVX512DQ__)
    return __builtin_ia32_cvtd2mask512(flags) != 0;
#else
    const int8 eight = flags.lo | flags.hi;
    const int4 four = eight.lo | eight.hi;
    return four.x | four.y | four.z | four.w;
#endif
}

// On a CPU, each work-item computes 16×4 pixels. Each iteration depends on the one before, so a core needs four
// independent vectors to stay busy.
#define Real float16
#define Whole int16
#define AS_REAL as_float16
#define AS_WHOLE as_int16
#define ANY any_lane
#define ROWS 4
#define NAMED(name) name##_16
#include "mandelbrot_escape.h"

typedef float16 LooseFloat16 __attribute__((aligned(4)));

kernel void escape_on_cpu(global const float* series, int series_width, int series_height, global float* out,
                          int width, int height, int iterations) {
    const int x = 16 * get_global_id(0), y = 4 * get_global_id(1);
    if (x >= width || y >= height) return;
    float16 times[4];
    const float16 columns = (float)x + (float16)(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15);
    escape_times_16(times, columns, y, series, width, height, iterations);
    for (int r = 0; r < min(4, height - y); ++r) {
        global float* to = out + (y + r) * width + x;
        if (x + 16 <= width) *(global LooseFloat16*)to = times[r];
        else for (int i = 0; i < width - x; ++i) to[i] = ((const float*)&times[r])[i];
    }
}
