//@ format = 1

kernel void opposite(global const int* a,
    global const int* b, global int* out, int width
) {
    const int i = get_global_id(0);
    out[i] = a[i] * b[width - 1 - i];
}

// This makes the puzzle's numbers. The test card only
// sets how many there are.
kernel void digits(global const float* card,
    global int* out,
    int seed  // = 15 [1, 100] Chooses the numbers
) {
    const int n = get_global_id(0);
    const int mixed = (n + 1) * (n + 2) * seed % 101;
    out[n] = (mixed + n / 8) % 9 + 1;
}
