//@ format = 1

kernel void turn(global const float* in,
    int in_width, int in_height, global float* out
) {
    const int w = in_width, h = in_height;

    // This work-item's place in its group, and the corner
    // of the group's tile in the input.
    const int i = get_local_id(0), j = get_local_id(1);
    const int x = 8 * get_group_id(0);
    const int y = 8 * get_group_id(1);

    if (x + i < w && y + j < h)
        out[(x + i) * h + y + j] = in[(y + j) * w + x + i];
}
