//@ format = 1
//@ spread.reach = 1
//@ sum.reach = 0

stage float seed(int x, int y,
                 float level  // = 1 [0, 9]
) {
    return level * ((x * 7 + y * 13) % 5);
}

stage float level(float value  // = 0 [-1000000, 1000000]
) {
    return value;
}

// Lopsided, so that a wrong buffer or a missed turn shows.
stage float spread(Image in, int x, int y) {
    return 0.5f * value_at(in, x, y) + 0.25f * (value_at(in, x - 1, y) + value_at(in, x, y + 1));
}

kernel void spread_plain(global const float* in, global float* out, int width, int height) {
    const int x = get_global_id(0), y = get_global_id(1);
    out[y * width + x] = 0.5f * in[y * width + x] + 0.25f * (in[y * width + max(x - 1, 0)] + in[min(y + 1, height - 1) * width + x]);
}

kernel void halved(global const float* in, global float* out, int width) {
    const int i = get_global_id(1) * width + get_global_id(0);
    out[i] = 0.5f * in[i];
}

// The same as spread, in two passes of different kinds.
stage float spread_twofold(Image in, Image halved, int x, int y) {
    return value_at(halved, x, y) + 0.25f * (value_at(in, x - 1, y) + value_at(in, x, y + 1));
}

stage float sum(Image a, Image b, int x, int y) {
    return value_at(a, x, y) + value_at(b, x, y);
}

stage float add(Image in, int x, int y,
                float amount  // = 1 [-1000, 1000]
) {
    return value_at(in, x, y) + amount;
}

stage float4 clocks(Image in, float time, uint frame,
                    float dt,  // = @dt
                    int step   // = @step
) {
    return (float4)(time, frame, dt, step);
}

// How many pixels have each whole value.
kernel void tally(global const float* in, int in_width, int in_height, global uint* counts, int width) {
    if (get_global_id(0) < in_width && get_global_id(1) < in_height)
        atomic_inc(counts + clamp((int)in[get_global_id(1) * in_width + get_global_id(0)], 0, width - 1));
}

kernel void negated(global const uint* in, global int* out) {
    out[get_global_id(0)] = -(int)in[get_global_id(0)];
}

// Marks the cells that the pointer presses on, with the button's number.
stage float paint(Image in, int x, int y, int width, int height,
                  float2 pointer,  // = @pointer
                  int button       // = @button
) {
    return button && x == (int)(pointer.x * width) && y == (int)(pointer.y * height) ? button : value_at(in, x, y);
}
