// This stage finds edges by Canny's method, as OpenCV does. It keeps the pixels at which the gradient is steepest
// across an edge, and then drops the weak ones unless they are linked to a strong one.
//
//   in -> gradient -> ridges -> packed -> runs -> linked -> kept -> canny
//@ format = 1
//@ about = "Finds thin, connected edges, white on black"
//@ range = [0, 1]
//@ ridges.edges = { steepness = 0 }
//@ packed.size = ["input_width", "ceil(input_height / 32)"]
//@ runs = { size = ["input_width", "32 * input_height"], work_size = ["width", "height / 32"], clear = false }
//@ linked = { work_size = ["width", "height / 32"], in_place = true }
//@ kept.clear = false
//@ split = "data"
#include <runs.h>

enum { NO_EDGE, WEAK, STRONG };

typedef struct {
    float steepness, along_x, along_y;
} Gradient;

// Takes Sobel's gradient. In colour, the channel that changes most decides.
stage Gradient gradient(Image in, int x, int y,
                        bool euclidean  // = off The steepness is the gradient's length, and not |dx| + |dy|
) {
    const Pixel falling = premultiply(at(in, x + 1, y + 1)) - premultiply(at(in, x - 1, y - 1));
    const Pixel rising = premultiply(at(in, x + 1, y - 1)) - premultiply(at(in, x - 1, y + 1));
    Pixel dx = falling + rising + 2.0f * (premultiply(at(in, x + 1, y)) - premultiply(at(in, x - 1, y)));
    Pixel dy = falling - rising + 2.0f * (premultiply(at(in, x, y + 1)) - premultiply(at(in, x, y - 1)));
    Gradient steepest = {-1.0f, 0.0f, 0.0f};
    for (int channel = 0; channel < (sizeof(Pixel) > sizeof(float) ? 3 : 1); ++channel) {
        const float u = ((float4)dx).x, v = ((float4)dy).x;
        const float steepness = euclidean ? sqrt(u * u + v * v) : fabs(u) + fabs(v);
        if (steepness > steepest.steepness * 1.00002f) steepest = (Gradient){steepness, u, v};
        dx = next_channel(dx);
        dy = next_channel(dy);
    }
    return steepest;
}

// Keeps the pixels that are steeper than both their neighbours along the gradient.
stage int ridges(Image steepness, Image along_x, Image along_y, int x, int y,
                 float low,  // = 0.4 An edge is nowhere less steep than this; a step from black to white is 4
                 float high  // = 0.8 An edge is somewhere steeper than this
) {
    // Equal steps in a picture differ by their rounding here, and must still count as equal.
    const float less = at(steepness, x, y) * 0.99998f, more = at(steepness, x, y) * 1.00002f;
    if (!(less > fmin(low, high))) return NO_EDGE;
    const float u = at(along_x, x, y), v = at(along_y, x, y);
    const bool is_along_x = fabs(v) < 0.41421356f * fabs(u), is_along_y = fabs(v) > 2.41421356f * fabs(u);
    const bool is_ridge = is_along_x     ? (less > at(steepness, x - 1, y)) & (more > at(steepness, x + 1, y))
                          : is_along_y   ? (less > at(steepness, x, y - 1)) & (more > at(steepness, x, y + 1))
                          : u * v < 0.0f ? (less > at(steepness, x + 1, y - 1)) & (less > at(steepness, x - 1, y + 1))
                                         : (less > at(steepness, x - 1, y - 1)) & (less > at(steepness, x + 1, y + 1));
    return !is_ridge ? NO_EDGE : less > fmax(low, high) ? STRONG : WEAK;
}

typedef struct {
    uint found, strong;  // Each has a bit for each pixel, as runs.h describes.
} Packed;

stage Packed packed(Image ridges, int x, int y) {
    Packed words = {0, 0};
    for (int bit = 0; bit < min(BAND_ROWS, ridges.height - BAND_ROWS * y); ++bit) {
        const int ridge = int_at(ridges, x, BAND_ROWS * y + bit);
        words.found |= ridge != NO_EDGE ? 1u << bit : 0;
        words.strong |= ridge == STRONG ? 1u << bit : 0;
    }
    return words;
}

// A run that has a strong pixel starts with -1 as its parent.
kernel void runs(global const uint* found, int found_width, int found_height, global const uint* strong, int strong_width,
                 int strong_height, global int* parents) {
    const int x = get_global_id(0), band = get_global_id(1);
    if (x >= found_width || band >= found_height) return;
    const PackedMask mask = {found, found_width};
    begin_runs(mask, parents, x, band);
    for (uint tops = tops_in(strong[band * found_width + x]); tops != 0;) parents[run_at(mask, x, band, take_bit(&tops))] = -1;
}

kernel void linked(global const int* runs, global const uint* found, int found_width, int found_height, global int* parents) {
    const int x = get_global_id(0), band = get_global_id(1);
    if (x < found_width && band < found_height) join_runs((PackedMask){found, found_width}, parents, x, band, true);
}

// Keeps the runs whose group has a strong pixel.
kernel void kept(global const uint* found, global const int* linked, int linked_width, int linked_height, global uint* out,
                 int width, int height) {
    const int x = get_global_id(0), band = get_global_id(1);
    if (x >= width || band >= height) return;
    const uint word = found[band * width + x];
    uint strong_tops = 0;
    for (uint tops = tops_in(word); tops != 0;) {
        const int bit = take_bit(&tops);
        strong_tops |= (uint)(last_parent(linked, pixel_index(width, x, band, bit)) < 0) << bit;
    }
    out[band * width + x] = word & ~(word + strong_tops);  // Adding a run's lowest bit clears the whole run.
}

stage float canny(Image in, Image kept, int x, int y) {
    const int row = min(y, in.height - 1);
    return isnan(value_at(in, x, y)) ? NAN : uint_at(kept, x, row / BAND_ROWS) >> row % BAND_ROWS & 1;
}
