// Mistakes that would end the process.

kernel void one_past_the_end(global const float* in, global float* out, int width, int height) {
    const int i = get_global_id(1) * width + get_global_id(0);
    out[i + 1] = in[i];
}

kernel void one_before_the_start(global const float* in, global float* out, int width) {
    const int i = get_global_id(1) * width + get_global_id(0);
    out[i] = in[i - 1];
}

kernel void endless(global const float* in, global volatile float* out) {
    while (in[0] > -1) out[0] += 1;
}

kernel void only_when_large(global const float* in, global float* out, int width) {
    const int i = get_global_id(1) * width + get_global_id(0);
    out[i > 50000 ? 2 * i : i] = in[i];
}

kernel void only_at_an_extreme(global const float* in, global float* out, int width,
                               int skip  // = 0 [0, 9]
) {
    const int i = get_global_id(1) * width + get_global_id(0);
    out[i] = in[i + skip / 9];
}

// Right for 100 by 80 pixels, and for nothing smaller.
kernel void one_size(global const float* in, global float* out) {
    const int i = get_global_id(1) * 100 + get_global_id(0);
    out[i] = 1 - in[i];
}
