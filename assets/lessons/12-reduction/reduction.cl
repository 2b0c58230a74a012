//@ format = 1

// A halftone: each block of 16 by 16 pixels becomes a dot
// whose area follows the block's sum. The kernels differ
// only in how they add up those 256 numbers.

// The picture is black beyond its edges.
float pixel(global const float* in, int w, int h,
            int x, int y) {
    return x < w && y < h ? in[y * w + x] : 0.0f;
}

//@ serial.clear = false
kernel void serial(global const float* in,
    int in_width, int in_height,
    global float* out, int width
) {
    const int x = get_global_id(0), y = get_global_id(1);
    const int right = min(16 * x + 16, in_width);
    const int bottom = min(16 * y + 16, in_height);
    float sum = 0.0f;
    for (int v = 16 * y; v < bottom; ++v)
        for (int u = 16 * x; u < right; ++u)
            sum += in[v * in_width + u];
    out[y * width + x] = sum;
}

// In the others, a work-group takes a block. These give a
// work-item's number in its group, and the group's number.
int member(void) {
    return 16 * get_local_id(1) + get_local_id(0);
}

int block(void) {
    return get_group_id(1) * get_num_groups(0) +
           get_group_id(0);
}

//@ spaced.clear = false
//@ spaced.group_size = [16, 16]
//@ spaced.work_size = ["16 * width", "16 * height"]
kernel void spaced(global const float* in,
    int in_width, int in_height, global float* out
) {
    local float part[256];
    const int x = get_global_id(0), y = get_global_id(1);
    const int i = member();
    part[i] = pixel(in, in_width, in_height, x, y);
    for (int gap = 1; gap < 256; gap *= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (i % (2 * gap) == 0) part[i] += part[i + gap];
    }
    if (i == 0) out[block()] = part[0];
}

//@ packed.clear = false
//@ packed.group_size = [16, 16]
//@ packed.work_size = ["16 * width", "16 * height"]
kernel void packed(global const float* in,
    int in_width, int in_height, global float* out
) {
    local float part[256];
    const int x = get_global_id(0), y = get_global_id(1);
    const int i = member();
    part[i] = pixel(in, in_width, in_height, x, y);
    for (int gap = 1; gap < 256; gap *= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        const int k = 2 * gap * i;
        if (k < 256) part[k] += part[k + gap];
    }
    if (i == 0) out[block()] = part[0];
}

//@ halves.clear = false
//@ halves.group_size = [16, 16]
//@ halves.work_size = ["16 * width", "16 * height"]
kernel void halves(global const float* in,
    int in_width, int in_height, global float* out
) {
    local float part[256];
    const int x = get_global_id(0), y = get_global_id(1);
    const int i = member();
    part[i] = pixel(in, in_width, in_height, x, y);
    for (int n = 128; n > 0; n /= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (i < n) part[i] += part[i + n];
    }
    if (i == 0) out[block()] = part[0];
}

// Only 32 work-items take a block, with 8 pixels each.
//@ eights.clear = false
//@ eights.group_size = [16, 2]
//@ eights.work_size = ["16 * width", "2 * height"]
kernel void eights(global const float* in,
    int in_width, int in_height, global float* out
) {
    local float part[32];
    const int x = get_global_id(0), i = member();
    const int top = 16 * get_group_id(1) + get_local_id(1);
    float sum = 0.0f;
    for (int y = top; y < top + 16; y += 2)
        sum += pixel(in, in_width, in_height, x, y);
    part[i] = sum;
    for (int n = 16; n > 0; n /= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (i < n) part[i] += part[i + n];
    }
    if (i == 0) out[block()] = part[0];
}

// `in` gives only the size. A dot's edge is soft, so that
// rounding cannot flip a pixel.
//@ dots.clear = false
kernel void dots(global const float* in,
    global const float* sums, int sums_width,
    global float4* out, int width
) {
    const int x = get_global_id(0), y = get_global_id(1);
    const float sum = sums[y / 16 * sums_width + x / 16];
    const float v = clamp(sum / 256.0f, 0.0f, 1.0f);
    const float dx = x % 16 - 7.5f, dy = y % 16 - 7.5f;
    const float inside = 72.0f * v - dx * dx - dy * dy;
    const float ink = clamp(0.12f * inside, 0.0f, 1.0f);
    out[y * width + x] = (float4)(
        0.06f + ink * (0.3f + 0.64f * v * (2.0f - v)),
        0.06f + ink * (0.3f + 0.6f * v),
        0.12f + ink * (0.75f - 0.4f * v), 1.0f);
}
