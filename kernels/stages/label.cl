// This stage numbers the groups of non-zero pixels in the order of their first pixels, as SciPy's label does. It
// links the runs of pixels in each row, joins the runs that touch, and counts the groups that start in each row.
//
//   in -> mask -> runs -> joined -> starts -> earlier -> numbered -> label
//@ format = 1
//@ about = "Numbers the connected groups of non-zero pixels, from 1"
//@ runs = { work_size = [1, "height"], group_size = [1, 8], in_place = true }
//@ joined = { in_place = true, on_cpu = "joined_cpu" }
//@ joined_cpu = { work_size = [1, "height"], group_size = [1, 8] }
//@ starts = { size = [1, "input_height"], group_size = [1, 8] }
//@ earlier = { work_size = [1, 1] }
//@ numbered = { work_size = [1, "height"], group_size = [1, 8], in_place = true }
#include <union_find.h>

// Makes each pixel of a group its own parent. The background is -1, and includes missing and transparent pixels.
stage int mask(Image in, int x, int y, int width) {
    const Pixel here = at(in, x, y), size = fabs(keep_alpha(here, (Pixel)0.0f));
    return dot(size, (Pixel)1.0f) > 0.0f && alpha_at(in, x, y) > 0.0f ? y * width + x : -1;
}

// Makes the first pixel of each run the parent of the rest.
kernel void runs(global const int* mask, global int* parents, int width, int height) {
    if (get_global_id(1) >= height) return;
    global int* row = parents + get_global_id(1) * width;
    for (int x = 0, first = -1; x < width; ++x) row[x] = first = row[x] < 0 || first < 0 ? row[x] : first;
}

// Joins a run with a run above it, if their overlap begins at pixel i. The flags say whether that pixel and the one
// above it are in groups, and whether those to their left are.
static inline void join_runs(global int* parents, int i, int width, int diagonals, bool has_pixel, bool has_above,
                             bool had_pixel, bool had_above) {
    if (has_pixel & has_above & !(had_pixel & had_above)) join_groups(parents, i, i - width);
    if (diagonals && has_pixel & had_above & !has_above & !had_pixel) join_groups(parents, i, i - width - 1);
    if (diagonals && had_pixel & has_above & !has_pixel & !had_above) join_groups(parents, i - 1, i - width);
}

kernel void joined(global const int* runs, global int* parents, int width, int height,
                   int diagonals  // = off Pixels that share only a corner belong together too
) {
    const int x = get_global_id(0), y = get_global_id(1), i = y * width + x;
    if (x >= width || y == 0 || y >= height) return;
    join_runs(parents, i, width, diagonals, parents[i] >= 0, parents[i - width] >= 0, x > 0 && parents[i - 1] >= 0,
              x > 0 && parents[i - width - 1] >= 0);
}

kernel void joined_cpu(global const int* runs, global int* parents, int width, int height, int diagonals) {
    const int y = get_global_id(1);
    if (y == 0 || y >= height) return;
    bool had_pixel = false, had_above = false;
    for (int i = y * width; i < (y + 1) * width; ++i) {
        const bool has_pixel = parents[i] >= 0, has_above = parents[i - width] >= 0;
        join_runs(parents, i, width, diagonals, has_pixel, has_above, had_pixel, had_above);
        had_pixel = has_pixel;
        had_above = has_above;
    }
}

kernel void starts(global const int* joined, int joined_width, global int* roots, int height) {
    const int y = get_global_id(1);
    if (y >= height) return;
    int count = 0;
    for (int i = y * joined_width; i < (y + 1) * joined_width; ++i) count += joined[i] == i;
    roots[y] = count;
}

kernel void earlier(global const int* starts, global int* above, int height) {
    for (int y = 0, count = 0; y < height; count += starts[y++]) above[y] = count;
}

// Replaces each root by -1 less its group's number.
kernel void numbered(global const int* joined, global const int* earlier, int earlier_width, global int* parents,
                     int width, int height, global const int* starts, int starts_width) {
    const int y = get_global_id(1);
    if (y >= height) return;
    for (int i = y * width, number = earlier[y], last = number + starts[y]; number < last; ++i)
        if (parents[i] == i) parents[i] = -1 - ++number;
}

stage int label(Image numbered, int x, int y, int width) {
    int parent = int_at(numbered, x, y);
    while (parent >= 0) parent = int_at(numbered, parent % width, parent / width);
    return -1 - parent;
}
