//@ format = 1

kernel void weigh(global const int* a, global int* out) {
    const int i = get_global_id(0);
    out[i] = a[i] * i;
}

// This makes the puzzle's numbers. The test card only
// sets how many there are.
kernel void digits(global const float* card,
    global int* out
) {
    const int n = get_global_id(0);
    out[n] = ((n + 1) * (n + 2) * 15 % 101 + n / 8) % 9 + 1;
}
