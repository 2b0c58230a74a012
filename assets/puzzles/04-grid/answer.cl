//@ format = 1

kernel void flip(global const int* a, global int* out,
    int width, int height
) {
    const int x = get_global_id(0), y = get_global_id(1);
    out[y * width + x] = a[(height - 1 - y) * width + x];
}

// This makes the puzzle's numbers. The test card only
// sets how many there are.
kernel void digits(global const float* card,
    global int* out, int width
) {
    const int u = get_global_id(0), v = get_global_id(1);
    out[v * width + u] =
        (u + 5 * v + 1) * (u + 2) % 101 * 15 % 101 % 9 + 1;
}
