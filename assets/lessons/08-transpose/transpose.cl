//@ format = 1

// Rows become columns. The input is w wide and h high,
// so the output is h wide and w high.

//@ direct.clear = false
kernel void direct(global const float* in,
    int in_width, int in_height, global float* out
) {
    const int x = get_global_id(0), y = get_global_id(1);
    out[x * in_height + y] = in[y * in_width + x];
}

// A group of 32 by 8 work-items moves a tile of 32 by 32,
// four rows each. The tile's rows are `pitch` apart.
void through_tile(global const float* in, int w, int h,
    global float* out, local float* tile, int pitch
) {
    const int i = get_local_id(0);
    const int x = 32 * get_group_id(0);
    const int y = 32 * get_group_id(1);

    for (int j = get_local_id(1); j < 32; j += 8)
        if (x + i < w && y + j < h)
            tile[j * pitch + i] = in[(y + j) * w + x + i];

    barrier(CLK_LOCAL_MEM_FENCE);

    for (int j = get_local_id(1); j < 32; j += 8)
        if (y + i < h && x + j < w)
            out[(x + j) * h + y + i] = tile[i * pitch + j];
}

//@ tiled.clear = false
//@ tiled.group_size = [32, 8]
kernel void tiled(global const float* in,
    int in_width, int in_height, global float* out
) {
    local float tile[32 * 32];
    through_tile(in, in_width, in_height, out, tile, 32);
}

//@ padded.clear = false
//@ padded.group_size = [32, 8]
kernel void padded(global const float* in,
    int in_width, int in_height, global float* out
) {
    local float tile[32 * 33];
    through_tile(in, in_width, in_height, out, tile, 33);
}
