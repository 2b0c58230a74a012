//@ format = 1
#define ENTRIES 1024

// A CPU driver may put 4,096 work-items in a group, and all their tables on one stack.
kernel void large_array(global float* out, int width) {
    const int x = get_global_id(0), y = get_global_id(1);
    int table[ENTRIES];
    for (int i = 0; i < ENTRIES; ++i) table[i] = i + x;
    out[y * width + x] = table[(31 * x + 17 * y) % ENTRIES];
}
