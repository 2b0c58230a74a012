//@ format = 1

// Red bleeds to the right, a little more in each pass.
// Green and blue stay as they are. The chain launches a
// kernel `passes` times, each on the last one's result.

#define STEP 5

void bleed(global const float4* in, global float4* out,
           int x, int y, int width) {
    float4 c = in[y * width + x];
    c.x = 0.5f * (c.x + in[y * width + max(x - STEP, 0)].x);
    out[y * width + x] = c;
}

//@ by_rows.clear = false
kernel void by_rows(global const float4* in,
    global float4* out, int width,
    int passes  // = 4 [1, 16] Launches, one after another
) {
    const int x = get_global_id(0), y = get_global_id(1);
    bleed(in, out, x, y, width);
}

//@ by_columns.clear = false
//@ by_columns.work_size = ["height", "width"]
kernel void by_columns(global const float4* in,
    global float4* out, int width,
    int passes  // = 4 [1, 16]
) {
    const int y = get_global_id(0), x = get_global_id(1);
    bleed(in, out, x, y, width);
}

// Planar: red is taken out into a buffer of its own.
//@ take_red.clear = false
kernel void take_red(global const float4* in,
    global float* out, int width
) {
    const int x = get_global_id(0), y = get_global_id(1);
    out[y * width + x] = in[y * width + x].x;
}

//@ plane.clear = false
kernel void plane(global const float* in,
    global float* out, int width,
    int passes  // = 4 [1, 16]
) {
    const int x = get_global_id(0), y = get_global_id(1);
    global const float* row = in + y * width;
    out[y * width + x] =
        0.5f * (row[x] + row[max(x - STEP, 0)]);
}

//@ put_red.clear = false
kernel void put_red(global const float4* in,
    global const float* red, global float4* out, int width
) {
    const int x = get_global_id(0), y = get_global_id(1);
    float4 c = in[y * width + x];
    c.x = red[y * width + x];
    out[y * width + x] = c;
}
