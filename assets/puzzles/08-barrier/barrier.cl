//@ format = 1

kernel void reverse(global const int* a, global int* out,
    int width
) {
    local int shared[4];
    const int i = get_global_id(0), place = get_local_id(0);
    shared[place] = i < width ? a[i] : 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    if (i < width) out[i] = shared[3 - place];
}

// This makes the puzzle's numbers. The test card only
// sets how many there are.
kernel void digits(global const float* card,
    global int* out
) {
    const int n = get_global_id(0);
    out[n] = ((n + 1) * (n + 2) * 15 % 101 + n / 8) % 9 + 1;
}
