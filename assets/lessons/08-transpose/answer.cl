//@ format = 1

kernel void turn(global const float* in,
    int in_width, int in_height, global float* out
) {
    local float tile[8][9];
    const int w = in_width, h = in_height;
    const int i = get_local_id(0), j = get_local_id(1);
    const int x = 8 * get_group_id(0);
    const int y = 8 * get_group_id(1);

    if (x + i < w && y + j < h)
        tile[j][i] = in[(y + j) * w + x + i];

    barrier(CLK_LOCAL_MEM_FENCE);

    if (y + i < h && x + j < w)
        out[(x + j) * h + y + i] = tile[i][j];
}
