// Many kernels never think of alpha, and leave it 0. If a picture's alpha is 0 everywhere, this kernel sets it to 1,
// and sets `was_changed`. It runs as one work-group, and nearly always stops at the first pixels that it looks at.
kernel void make_opaque(global float4* pixels, int pitch, int width, int height, global float* was_changed) {
    local int has_alpha;
    const int first = get_local_id(0), step = get_local_size(0);
    if (first == 0) has_alpha = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    bool is_found = false;
    for (int y = 0; y < height && !is_found; ++y) {
        for (int x = first; x < width && !is_found; x += step) is_found = pixels[(size_t)y * pitch + x].w != 0.0f;
        is_found = is_found || atomic_or(&has_alpha, 0);
    }
    if (is_found) atomic_or(&has_alpha, 1);
    barrier(CLK_LOCAL_MEM_FENCE);
    if (has_alpha) return;
    for (int y = 0; y < height; ++y)
        for (int x = first; x < width; x += step) pixels[(size_t)y * pitch + x].w = 1.0f;
    if (first == 0) *was_changed = 1.0f;
}
