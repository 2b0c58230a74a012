//@ format = 1

kernel void where(global const int* a, global int* out,
    int width
) {
    const int i = get_global_id(0);
    const int group = get_group_id(0);
    const int place = get_local_id(0);
    if (i < width) out[i] = 100 * group + 10 * place + a[i];
}

// This makes the puzzle's numbers. The test card only
// sets how many there are.
kernel void digits(global const float* card,
    global int* out
) {
    const int n = get_global_id(0);
    out[n] = ((n + 1) * (n + 2) * 15 % 101 + n / 8) % 9 + 1;
}
