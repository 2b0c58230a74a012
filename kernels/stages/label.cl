// This stage numbers the groups of non-zero pixels in the order of their first pixels, as SciPy's label does. It
// packs the pixels into bits, joins the runs of bits that touch, and counts the groups that start in each row.
//
//   in -> mask -> runs -> joined -> roots -> starts -> earlier -> numbered -> filled -> label
//@ format = 1
//@ about = "Numbers the connected groups of non-zero pixels, from 1"
//@ mask.size = ["input_width", "ceil(input_height / 32)"]
//@ runs = { size = ["input_width", "32 * input_height"], work_size = ["width", "height / 32"], clear = false }
//@ joined = { work_size = ["width", "height / 32"], in_place = true }
//@ roots.clear = false
//@ starts = { size = [1, "32 * input_height"], group_size = [1, 32] }
//@ earlier = { work_size = [1, 1] }
//@ numbered = { work_size = [1, "height"], group_size = [1, 32], in_place = true }
//@ filled = { work_size = ["width", "height / 32"], clear = false, on_cpu = "filled_cpu" }
//@ filled_cpu = { work_size = [1, "height / 32"], group_size = [1, 1] }
#include <runs.h>

// The background includes missing and transparent pixels.
stage uint mask(Image in, int x, int y) {
    uint word = 0;
    for (int bit = 0; bit < min(BAND_ROWS, in.height - BAND_ROWS * y); ++bit) {
        const int row = BAND_ROWS * y + bit;
        const Pixel size = fabs(keep_alpha(at(in, x, row), (Pixel)0.0f));
        word |= dot(size, (Pixel)1.0f) > 0.0f && alpha_at(in, x, row) > 0.0f ? 1u << bit : 0;
    }
    return word;
}

kernel void runs(global const uint* mask, int mask_width, int mask_height, global int* parents) {
    const int x = get_global_id(0), band = get_global_id(1);
    if (x < mask_width && band < mask_height) begin_runs((PackedMask){mask, mask_width}, parents, x, band);
}

kernel void joined(global const int* runs, global const uint* mask, int mask_width, int mask_height,
                   global int* parents,
                   int diagonals  // = off Pixels that share only a corner belong together too
) {
    const int x = get_global_id(0), band = get_global_id(1);
    if (x < mask_width && band < mask_height) join_runs((PackedMask){mask, mask_width}, parents, x, band, diagonals);
}

// Keeps the bit of each group's first pixel.
kernel void roots(global const uint* mask, global const int* joined, int joined_width, int joined_height,
                  global uint* firsts, int width, int height) {
    const int x = get_global_id(0), band = get_global_id(1);
    if (x >= width || band >= height) return;
    uint word = 0;
    for (uint tops = tops_in(mask[band * width + x]); tops != 0;) {
        const int bit = take_bit(&tops), run = pixel_index(width, x, band, bit);
        word |= (uint)(joined[run] == run) << bit;
    }
    firsts[band * width + x] = word;
}

kernel void starts(global const uint* roots, int roots_width, int roots_height, global int* counts, int height) {
    const int y = get_global_id(1);
    if (y >= height) return;
    int count = 0;
    for (int x = 0; x < roots_width; ++x) count += roots[y / BAND_ROWS * roots_width + x] >> y % BAND_ROWS & 1;
    counts[y] = count;
}

kernel void earlier(global const int* starts, global int* above, int height) {
    for (int y = 0, count = 0; y < height; count += starts[y++]) above[y] = count;
}

// Replaces each root by minus its group's number.
kernel void numbered(global const int* joined, global const uint* roots, int roots_width, int roots_height,
                     global const int* starts, int starts_width, global const int* earlier, int earlier_width,
                     global int* parents, int width, int height) {
    const int y = get_global_id(1);
    if (y >= height) return;
    for (int x = 0, number = earlier[y], last = number + starts[y]; number < last; ++x)
        if (roots[y / BAND_ROWS * width + x] >> y % BAND_ROWS & 1) parents[y * width + x] = -++number;
}

// Gives each pixel the number of its group.
kernel void filled(global const int* numbered, global const uint* mask, int mask_width, int mask_height, global int* out) {
    const int x = get_global_id(0), band = get_global_id(1);
    if (x >= mask_width || band >= mask_height) return;
    const uint word = mask[band * mask_width + x];
    for (int bit = 0, number = 0; bit < BAND_ROWS; ++bit) {
        const int i = pixel_index(mask_width, x, band, bit);
        out[i] = number = !(word >> bit & 1) ? 0 : number != 0 ? number : -last_parent(numbered, i);
    }
}

// A CPU numbers the tops of the runs first, so that it can then copy downwards in whole vectors.
kernel void filled_cpu(global const int* numbered, global const uint* mask, int mask_width, int mask_height, global int* out) {
    const int band = get_global_id(1);
    global const uint* restrict words = mask + band * mask_width;
    for (int x = 0; x < mask_width; ++x) {
        for (uint tops = tops_in(words[x]); tops != 0;) {
            const int run = pixel_index(mask_width, x, band, take_bit(&tops));
            out[run] = -last_parent(numbered, run);
        }
    }
    for (int bit = 0; bit < BAND_ROWS; ++bit) {
        global int *row = out + pixel_index(mask_width, 0, band, bit), *above = bit > 0 ? row - mask_width : row;
        for (int x = 0; x < mask_width; ++x) {
            const int own = row[x], inherited = above[x];
            row[x] = !(words[x] >> bit & 1) ? 0 : tops_in(words[x]) >> bit & 1 ? own : inherited;
        }
    }
}

// Leaves out the rows that only fill up the last band.
stage int label(Image in, Image filled, int x, int y) { return int_at(filled, x, y); }
