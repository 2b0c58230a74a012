//@ format = 1

kernel void total(global const float* in, int in_width,
    global float* out
) {
    local float part[64];
    const int i = get_local_id(0), y = get_global_id(1);
    float sum = 0.0f;
    for (int x = i; x < in_width; x += 64)
        sum += in[y * in_width + x];
    part[i] = sum;

    for (int n = 32; n > 0; n /= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (i < n) part[i] += part[i + n];
    }
    if (i == 0) out[y] = part[0];
}
