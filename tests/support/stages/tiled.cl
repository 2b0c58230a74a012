// Kernels that need more than pictures and a work-item for each pixel.
//@ mirror.buffers = { tile = "8 * 4" }
//@ mirror.group_size = [8, 4]
//@ flat.work_size = ["width * height", 1]
#define SIDE 8

// Reverses each run of eight pixels.
kernel void mirror(global const float* in, global float* out, int width, int height, local float* tile) {
    const int x = get_global_id(0), y = get_global_id(1), row = 8 * get_local_id(1);
    tile[row + get_local_id(0)] = in[min(y, height - 1) * width + min(x, width - 1)];
    barrier(CLK_LOCAL_MEM_FENCE);
    if (x < width && y < height) out[y * width + x] = tile[row + 7 - get_local_id(0)];
}

kernel __attribute__((reqd_work_group_size(SIDE, 2, 1))) void required(global float* out, int width, int height) {
    const int x = get_global_id(0), y = get_global_id(1);
    if (x < width && y < height) out[y * width + x] = 100 * get_local_size(0) + get_local_size(1);
}

kernel void flat(global const float in[], global float out[], constant int* steps, global float* spare) {
    const int i = get_global_id(0);
    spare[i] = in[i] + steps[i % 3];
    out[i] = spare[i];
}
