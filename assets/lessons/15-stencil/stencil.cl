//@ format = 1

// Glowing edges: how much each pixel differs from the
// square around it, with the picture's edge repeated.

float pixel(global const float* in, int w, int h,
            int x, int y) {
    return in[clamp(y, 0, h - 1) * w + clamp(x, 0, w - 1)];
}

// The light side of an edge is gold, and the dark is blue.
float4 glow(float centre, float sum, int r) {
    const float side = 2 * r + 1;
    const float g = min(5.0f * sum / (side * side), 1.0f);
    return (float4)(0.03f + g * min(1.6f * centre, 0.97f),
                    0.03f + g * (0.45f + 0.4f * centre),
                    0.06f + g * (0.94f - 0.7f * centre), 1);
}

//@ direct.clear = false
kernel void direct(global const float* in,
    global float4* out, int width, int height,
    int radius  // = 3 [1, 6] Pixels to each side
) {
    const int x = get_global_id(0), y = get_global_id(1);
    const int w = width, h = height, r = radius;
    const float centre = in[y * w + x];
    float sum = 0.0f;
    for (int v = y - r; v <= y + r; ++v)
        for (int u = x - r; u <= x + r; ++u)
            sum += fabs(pixel(in, w, h, u, v) - centre);
    out[y * w + x] = glow(centre, sum, r);
}

// The same, around `at` in a tile whose rows are `pitch`
// apart.
float4 glow_at(local const float* at, int pitch, int r) {
    const float centre = at[0];
    float sum = 0.0f;
    for (int v = -r; v <= r; ++v)
        for (int u = -r; u <= r; ++u)
            sum += fabs(at[v * pitch + u] - centre);
    return glow(centre, sum, r);
}

// The tile holds the group's pixels and r more all round.
void through_tile(global const float* in, int w, int h,
    global float4* out, local float* tile, int r
) {
    const int i = get_local_id(0), j = get_local_id(1);
    const int x = get_global_id(0), y = get_global_id(1);
    const int across = get_local_size(0);
    const int down = get_local_size(1);
    const int left = x - i - r, top = y - j - r;
    const int pitch = across + 2 * r;

    for (int v = j; v < down + 2 * r; v += down)
        for (int u = i; u < pitch; u += across)
            tile[v * pitch + u] =
                pixel(in, w, h, left + u, top + v);
    barrier(CLK_LOCAL_MEM_FENCE);

    const int own = (j + r) * pitch + i + r;
    if (x < w && y < h)
        out[y * w + x] = glow_at(tile + own, pitch, r);
}

// Each tile has room for the largest radius.
//@ square.clear = false
//@ square.group_size = [16, 16]
kernel void square(global const float* in,
    global float4* out, int width, int height,
    int radius  // = 3 [1, 6]
) {
    local float tile[(16 + 12) * (16 + 12)];
    through_tile(in, width, height, out, tile, radius);
}

//@ wide.clear = false
//@ wide.group_size = [32, 8]
kernel void wide(global const float* in,
    global float4* out, int width, int height,
    int radius  // = 3 [1, 6]
) {
    local float tile[(32 + 12) * (8 + 12)];
    through_tile(in, width, height, out, tile, radius);
}

// The groups overlap, and each work-item reads one pixel.
// Those in the halo then have nothing to do.
//@ overlap.clear = false
//@ overlap.group_size = [16, 16]
kernel void overlap(global const float* in,
    global float4* out, int width, int height,
    int radius  // = 3 [1, 6]
) {
    local float tile[16 * 16];
    const int i = get_local_id(0), j = get_local_id(1);
    const int w = width, h = height, r = radius;
    const int x = get_group_id(0) * (16 - 2 * r) + i - r;
    const int y = get_group_id(1) * (16 - 2 * r) + j - r;
    const int own = 16 * j + i;

    tile[own] = pixel(in, w, h, x, y);
    barrier(CLK_LOCAL_MEM_FENCE);

    const bool inner = min(i, j) >= r && max(i, j) < 16 - r;
    if (inner && x < w && y < h)
        out[y * w + x] = glow_at(tile + own, 16, r);
}
