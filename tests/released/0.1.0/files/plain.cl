//@ format = 1
//@ tiled.group_size = [4, 4]
//@ tiled.buffers = { tile = "4 * 4", spare = "width * height" }
//@ tiled.clear = false
//@ flat.work_size = ["width * height", 1]
//@ flat.slices = true
//@ flat.on_cpu = "flat_rows"
//@ flat_rows.work_size = [1, "height"]
//@ flat_rows.group_size = [1, 1]
//@ tally.size = [8, 1]
//@ tally.work_size = ["input_width", "input_height"]
//@ stripe.in_place = true
//@ stripe.work_size = ["width", 1]

typedef float4 Colour;
#define INPUT global const
#define WITH_GAIN

// As FFmpeg's program_opencl takes it.
__kernel void images(__write_only image2d_t out, unsigned int index, __read_only image2d_t first,
                     __read_only image2d_t second, sampler_t sampler) {
    const int2 p = (int2)(get_global_id(0), get_global_id(1));
    write_imagef(out, p, 0.5f * (read_imagef(first, sampler, p + (int2)(2, 0)) + read_imagef(second, sampler, p)) + 0.001f * index);
}

kernel void lists(INPUT Colour* in, int in_width, int in_height, global Colour* out, int width, int height,
                  float time, uint frame,
#ifdef WITH_GAIN
                  float gain,  // = 0.5 [0, 2]
#else
                  int unused,
#endif
#if 0
                  int never,
#endif
#if defined(WITH_GAIN)
                  uchar level,  // = 3
#endif
                  short2 move,            // = (1, -1)
                  constant float* taps,   // = (0.25 0.5 0.25)
                  global const int* lift  // = (1 2 3)
) {
    const int x = get_global_id(0), y = get_global_id(1);
    Colour sum = 0;
    for (int i = 0; i < 5; ++i)
        sum += taps[i] * in[clamp(y + move.y, 0, in_height - 1) * in_width + clamp(x + i + move.x, 0, in_width - 1)];
    out[y * width + x] = gain * sum + 0.01f * (level + lift[x % 4] + time + frame + height);
}

// Mirrors each tile, so the picture shows the size of the groups.
kernel void tiled(global const float* in, global float* out, local float* tile, global float* spare, int width, int height) {
    const int x = get_global_id(0), y = get_global_id(1), across = get_local_size(0);
    const int own = get_local_id(1) * across + get_local_id(0);
    tile[own] = in[min(y, height - 1) * width + min(x, width - 1)];
    barrier(CLK_LOCAL_MEM_FENCE);
    if (x >= width || y >= height) return;
    spare[y * width + x] = tile[across * get_local_size(1) - 1 - own];
    out[y * width + x] = spare[y * width + x];
}

kernel void flat(global const float* in, global float* out, int width) {
    out[get_global_id(0)] = 1 - in[get_global_id(0)];
}

// It differs a little from `flat`, so the picture shows which one ran.
kernel void flat_rows(global const float* in, global float* out, int width) {
    for (int x = 0; x < width; ++x) out[get_global_id(1) * width + x] = 1.002f - in[get_global_id(1) * width + x];
}

kernel void tally(global const float* in, int in_width, global int* bins) {
    atomic_inc(bins + clamp((int)(8 * in[get_global_id(1) * in_width + get_global_id(0)]), 0, 7));
}

__attribute__((reqd_work_group_size(2, 1, 1)))
kernel void shares(global const int* bins, global float* out, global float* zeros, int width) {
    const int x = get_global_id(0);
    zeros[x] += get_local_size(0);
    if (x < width) out[x] += bins[x] / 160.0f + zeros[x];
}

kernel void stripe(global const float* in, global float* out, int width) {
    out[2 * width + get_global_id(0)] = 0.75f;
}

kernel void bare(global const float* in, global float* out, local float* tile, int width) {
    const int i = get_global_id(0);
    tile[get_local_id(0)] = in[i];
    barrier(CLK_LOCAL_MEM_FENCE);
    out[i] = tile[0];
}
