//@ format = 1

kernel void pack(global const float* in,
    global float* out, int width,
    float level  // = 0.4 [0, 1] Lighter pixels are kept
) {
    local int part[64];
    const int i = get_local_id(0);
    const int row = get_global_id(1) * width;
    int kept = 0;
    for (int start = 0; start < width; start += 64) {
        const int x = start + i;
        const float v = x < width ? in[row + x] : level;
        const int keep = v > level;

        int sum = keep;
        part[i] = sum;
        for (int gap = 1; gap < 64; gap *= 2) {
            barrier(CLK_LOCAL_MEM_FENCE);
            if (i >= gap) sum += part[i - gap];
            barrier(CLK_LOCAL_MEM_FENCE);
            part[i] = sum;
        }
        barrier(CLK_LOCAL_MEM_FENCE);

        // `sum` counts this pixel too.
        if (keep) out[row + kept + sum - 1] = v;
        kept += part[63];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
}
