//@ format = 1

// `a` has a_width numbers, and `out` has width.
kernel void twos(global const int* a, int a_width,
    global int* out, int width
) {
    const int i = get_global_id(0);
    if (i >= width) return;
    int sum = a[2 * i];
    if (2 * i + 1 < a_width) sum += a[2 * i + 1];
    out[i] = sum;
}

// This makes the puzzle's numbers. The test card only
// sets how many there are.
kernel void digits(global const float* card,
    global int* out
) {
    const int n = get_global_id(0);
    out[n] = ((n + 1) * (n + 2) * 15 % 101 + n / 8) % 9 + 1;
}
