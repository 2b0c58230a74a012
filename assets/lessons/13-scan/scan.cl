//@ format = 1

// Stripes that crowd together where the picture is light.
// Their phase is the running sum of each row, which the
// first four kernels compute in different ways.

// Whole numbers give the same sum in any order.
int tone(float v) {
    return convert_uchar_sat_rte(255.0f * v);
}

//@ serial.clear = false
//@ serial.work_size = ["height", 1]
kernel void serial(global const float* in,
    global int* out, int width
) {
    const int row = get_global_id(0) * width;
    int sum = 0;
    for (int x = 0; x < width; ++x) {
        sum += tone(in[row + x]);
        out[row + x] = sum;
    }
}

// Each of a group's 256 work-items brings a value, and
// gets the sum up to and including its own. The last of
// those sums is left in part[255].
int by_doubling(local int* part, int i, int sum) {
    part[i] = sum;
    for (int gap = 1; gap < 256; gap *= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (i >= gap) sum += part[i - gap];
        barrier(CLK_LOCAL_MEM_FENCE);
        part[i] = sum;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    return sum;
}

// This gives the same sums from fewer additions.
int by_tree(local int* part, int i, int value) {
    part[i] = value;
    for (int gap = 1; gap < 256; gap *= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        const int k = 2 * gap * (i + 1) - 1;
        if (k < 256) part[k] += part[k - gap];
    }
    for (int gap = 64; gap > 0; gap /= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        const int k = 2 * gap * (i + 1) - 1;
        if (k + gap < 256) part[k + gap] += part[k];
    }
    barrier(CLK_LOCAL_MEM_FENCE);
    return part[i];
}

// A group takes a row, in pieces of 256 pixels. The last
// barrier keeps the next piece from overwriting part[255]
// before every work-item has read it.
//@ doubling.clear = false
//@ doubling.group_size = [256, 1]
//@ doubling.work_size = [256, "height"]
kernel void doubling(global const float* in,
    global int* out, int width
) {
    local int part[256];
    const int i = get_local_id(0);
    const int row = get_global_id(1) * width;
    int carry = 0;
    for (int start = 0; start < width; start += 256) {
        const int x = start + i;
        const int v = x < width ? tone(in[row + x]) : 0;
        const int sum = by_doubling(part, i, v);
        if (x < width) out[row + x] = carry + sum;
        carry += part[255];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
}

//@ tree.clear = false
//@ tree.group_size = [256, 1]
//@ tree.work_size = [256, "height"]
kernel void tree(global const float* in,
    global int* out, int width
) {
    local int part[256];
    const int i = get_local_id(0);
    const int row = get_global_id(1) * width;
    int carry = 0;
    for (int start = 0; start < width; start += 256) {
        const int x = start + i;
        const int v = x < width ? tone(in[row + x]) : 0;
        const int sum = by_tree(part, i, v);
        if (x < width) out[row + x] = carry + sum;
        carry += part[255];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
}

// Each work-item takes a run of neighbouring pixels, so
// the group needs only one scan for its whole row.
//@ runs.clear = false
//@ runs.group_size = [256, 1]
//@ runs.work_size = [256, "height"]
kernel void runs(global const float* in,
    global int* out, int width
) {
    local int part[256];
    const int i = get_local_id(0);
    const int row = get_global_id(1) * width;
    const int share = (width + 255) / 256;
    const int first = i * share;
    const int end = min(first + share, width);
    int own = 0;
    for (int x = first; x < end; ++x)
        own += tone(in[row + x]);
    int sum = by_doubling(part, i, own) - own;
    for (int x = first; x < end; ++x) {
        sum += tone(in[row + x]);
        out[row + x] = sum;
    }
}

//@ stripes.clear = false
kernel void stripes(global const int* sums,
    global float4* out, int width,
    float pitch  // = 9 [4, 40] Pixels to a stripe, in white
) {
    const int x = get_global_id(0), y = get_global_id(1);
    const float turns =
        sums[y * width + x] / (255 * pitch);
    const float t = fabs(2.0f * (turns - floor(turns)) - 1);
    const float ink = t * t * t;
    out[y * width + x] = (float4)(0.05f + 0.95f * ink,
        0.07f + 0.75f * ink, 0.14f + 0.4f * t, 1.0f);
}
