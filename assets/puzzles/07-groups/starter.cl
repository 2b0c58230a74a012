//@ format = 1

kernel void rebase(global const int* a, global int* out,
    int width,
    int members  // = 4 [1, 64] Work-items in a group
) {
    const int i = get_global_id(0);
    if (i < width) out[i] = a[i] - a[0];
}

// This makes the puzzle's numbers. The test card only
// sets how many there are.
kernel void digits(global const float* card,
    global int* out
) {
    const int n = get_global_id(0);
    out[n] = ((n + 1) * (n + 2) * 15 % 101 + n / 8) % 9 + 1;
}
