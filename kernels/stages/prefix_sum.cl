// This stage adds up the values from the left, from the top, or both. Each row or column is cut into blocks. One
// pass finds the total of each block. In the next, a work-item adds the totals before its block and then runs
// through the block, so even one very long row is shared among many work-items.
//
//   in -> row_totals -> across -> column_totals -> prefix_sum

//@ format = 1
//@ about = "The running sum along x, along y, or both, which is a summed-area table"
//@ row_totals = { size = ["min(ceil(input_width / 256), 1024)", "input_height"], clear = false }
//@ across = { work_size = ["row_totals_width", "height"], clear = false }
//@ column_totals.size = ["input_width", "min(ceil(input_height / 256), 1024)"]
//@ prefix_sum = { work_size = ["width", "column_totals_height"], clear = false, on_cpu = "prefix_sum_cpu" }
//@ prefix_sum_cpu = { work_size = ["ceil(width / 256)", "column_totals_height"], group_size = [1, 1] }
//@ split = "data"
#include <exact_sum.h>

#define ONLY_X 1
#define ONLY_Y 2
#define STRIP 256
#define SIDE_BY_SIDE 8

int block_start(int block, int blocks, int length) {
    return min(block * ((length + blocks - 1) / blocks), length);
}

float present(float value) {
    return value == value ? value : 0.0f;
}

// A total holds a sum and its error.
void add_totals(float* sum, float* error, global const float2* totals, int count, int stride) {
    for (int i = 0; i < count; ++i) {
        accumulate(sum, error, totals[i * stride].x);
        *error += totals[i * stride].y;
    }
}

kernel void row_totals(global const float* in, int in_width, global float2* totals, int width, int height,
                       int direction  // = both [both, x, y] The axes to add along
) {
    const int block = get_global_id(0), y = get_global_id(1);
    if (block >= width || y >= height) return;
    const int end = direction == ONLY_Y ? 0 : block_start(block + 1, width, in_width);
    global const float* row = in + y * in_width;
    // Several sums are kept side by side, so that a CPU can add them as one vector.
    float sums[SIDE_BY_SIDE] = {0}, errors[SIDE_BY_SIDE] = {0}, sum = 0.0f, error = 0.0f;
    int x = block_start(block, width, in_width);
    for (; x + SIDE_BY_SIDE <= end; x += SIDE_BY_SIDE)
        for (int i = 0; i < SIDE_BY_SIDE; ++i) accumulate(sums + i, errors + i, present(row[x + i]));
    for (int i = 0; i < SIDE_BY_SIDE; ++i) {
        accumulate(&sum, &error, sums[i]);
        error += errors[i];
    }
    for (; x < end; ++x) accumulate(&sum, &error, present(row[x]));
    totals[y * width + block] = (float2)(sum, error);
}

kernel void across(global const float* in, global const float2* row_totals, int row_totals_width, global float* out,
                   int width, int height, int direction) {
    const int block = get_global_id(0), y = get_global_id(1);
    if (block >= row_totals_width || y >= height) return;
    const int first = y * width + block_start(block, row_totals_width, width);
    const int end = y * width + block_start(block + 1, row_totals_width, width);
    if (direction == ONLY_Y) {
        for (int i = first; i < end; ++i) out[i] = present(in[i]);
        return;
    }
    float sum = 0.0f, error = 0.0f;
    add_totals(&sum, &error, row_totals + y * row_totals_width, block, 1);
    for (int i = first; i < end; ++i) {
        accumulate(&sum, &error, present(in[i]));
        out[i] = rounded(sum, error);
    }
}

stage float2 column_totals(Image across, int x, int y, int height, int direction) {
    const int end = direction == ONLY_X ? 0 : block_start(y + 1, height, across.height);
    float sum = 0.0f, error = 0.0f;
    for (int row = block_start(y, height, across.height); row < end; ++row)
        accumulate(&sum, &error, value_at(across, x, row));
    return (float2)(sum, error);
}

// A CPU reads memory fastest along rows, so here a work-item moves down a whole strip of columns at once.
kernel void prefix_sum_cpu(global const float* across, global const float2* column_totals, int column_totals_width,
                           int column_totals_height, global float* out, int width, int height, int direction) {
    const int left = get_global_id(0) * STRIP, columns = min(STRIP, width - left), block = get_global_id(1);
    float sums[STRIP] = {0}, errors[STRIP] = {0};
    for (int i = 0; i < columns; ++i) add_totals(sums + i, errors + i, column_totals + left + i, block, width);
    const int end = block_start(block + 1, column_totals_height, height);
    for (int y = block_start(block, column_totals_height, height); y < end; ++y) {
        for (int i = 0; i < columns; ++i) {
            const float value = across[y * width + left + i];
            accumulate(sums + i, errors + i, value);
            out[y * width + left + i] = direction == ONLY_X ? value : rounded(sums[i], errors[i]);
        }
    }
}

kernel void prefix_sum(global const float* across, global const float2* column_totals, int column_totals_width,
                       int column_totals_height, global float* out, int width, int height, int direction) {
    const int x = get_global_id(0), block = get_global_id(1);
    if (x >= width || block >= column_totals_height) return;
    float sum = 0.0f, error = 0.0f;
    add_totals(&sum, &error, column_totals + x, block, width);
    const int end = block_start(block + 1, column_totals_height, height);
    for (int y = block_start(block, column_totals_height, height); y < end; ++y) {
        const float value = across[y * width + x];
        accumulate(&sum, &error, value);
        out[y * width + x] = direction == ONLY_X ? value : rounded(sum, error);
    }
}
