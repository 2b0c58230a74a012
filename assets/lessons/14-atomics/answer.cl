//@ format = 1

// There are 32 by 32 bins: red across, and green down.
int bin_of(float4 c) {
    const int2 k = clamp(convert_int2(32.0f * c.xy), 0, 31);
    return 32 * k.y + k.x;
}

kernel void tally(global const float4* in,
    int in_width, int in_height, global uint* bins
) {
    local uint own[1024];
    const int i = get_local_id(0);
    for (int b = i; b < 1024; b += 256) own[b] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);

    const int n = in_width * in_height;
    const int step = get_global_size(0);
    for (int p = get_global_id(0); p < n; p += step)
        atomic_inc(&own[bin_of(in[p])]);
    barrier(CLK_LOCAL_MEM_FENCE);

    for (int b = i; b < 1024; b += 256)
        if (own[b] > 0) atomic_add(&bins[b], own[b]);
}
