//@ format = 1

// A blur, then a white balance that makes the picture's
// mean colour grey. Each half has two algorithms.

//@ square.clear = false
kernel void square(global const float4* in,
    global float4* out, int width, int height,
    int radius  // = 3 [0, 16] Pixels to each side
) {
    const int x = get_global_id(0), y = get_global_id(1);
    const float side = 2 * radius + 1;
    float4 sum = 0.0f;
    for (int v = y - radius; v <= y + radius; ++v)
        for (int u = x - radius; u <= x + radius; ++u)
            sum += in[clamp(v, 0, height - 1) * width +
                      clamp(u, 0, width - 1)];
    out[y * width + x] = sum / (side * side);
}

//@ across.clear = false
kernel void across(global const float4* in,
    global float4* out, int width,
    int radius  // = 3 [0, 16]
) {
    const int x = get_global_id(0), y = get_global_id(1);
    float4 sum = 0.0f;
    for (int u = x - radius; u <= x + radius; ++u)
        sum += in[y * width + clamp(u, 0, width - 1)];
    out[y * width + x] = sum / (float)(2 * radius + 1);
}

//@ down.clear = false
kernel void down(global const float4* in,
    global float4* out, int width, int height,
    int radius  // = 3 [0, 16]
) {
    const int x = get_global_id(0), y = get_global_id(1);
    float4 sum = 0.0f;
    for (int v = y - radius; v <= y + radius; ++v)
        sum += in[clamp(v, 0, height - 1) * width + x];
    out[y * width + x] = sum / (float)(2 * radius + 1);
}

// One work-item adds up everything. It goes a row at a
// time, since a float that grows large drops small terms.
//@ serial.clear = false
//@ serial.work_size = [1, 1]
kernel void serial(global const float4* in,
    int in_width, int in_height, global float4* out
) {
    float4 sum = 0.0f;
    for (int y = 0; y < in_height; ++y) {
        float4 row = 0.0f;
        for (int x = 0; x < in_width; ++x)
            row += in[y * in_width + x];
        sum += row;
    }
    out[0] = sum;
}

// Each group of 64 adds up its share, into one pixel.
//@ tree.clear = false
//@ tree.work_size = ["64 * width", 1]
//@ tree.group_size = [64, 1]
kernel void tree(global const float4* in,
    int in_width, int in_height, global float4* out
) {
    local float4 part[64];
    const int i = get_local_id(0);
    const int count = in_width * in_height;
    const int stride = get_global_size(0);
    float4 sum = 0.0f;
    for (int p = get_global_id(0); p < count; p += stride)
        sum += in[p];
    part[i] = sum;

    for (int n = 32; n > 0; n /= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (i < n) part[i] += part[i + n];
    }
    if (i == 0) out[get_group_id(0)] = part[0];
}

//@ balance.clear = false
kernel void balance(global const float4* in,
    global const float4* sum, int sum_width,
    global float4* out, int width, int height
) {
    const int x = get_global_id(0), y = get_global_id(1);
    const float4 mean = sum[0] / (float)(width * height);
    float4 gain = 0.55f / (mean + 0.05f);
    gain.w = 1.0f;
    out[y * width + x] = gain * in[y * width + x];
}
