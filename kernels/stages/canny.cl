// This stage finds edges by Canny's method, as OpenCV does. It keeps the pixels at which the gradient is steepest
// across an edge, and then drops the weak ones unless they are linked to a strong one.
//
//   in -> gradient -> ridges -> linked -> canny
//@ format = 1
//@ about = "Finds thin, connected edges, white on black"
//@ range = [0, 1]
//@ heading.storage = "uint8"
//@ ridges.edges = { steepness = 0 }
//@ linked = { in_place = true, on_cpu = "linked_cpu" }
//@ linked_cpu = { work_size = [1, "height"], group_size = [1, 8] }
//@ split = "data"
#include <union_find.h>

enum { STRONG = -1, NO_EDGE = -2 };

typedef struct {
    float steepness;
    int heading;  // This is 0 along x, 1 along y, and 2 or 3 along a diagonal that falls or rises.
} Gradient;

// Takes Sobel's gradient. In colour, the channel that changes most decides.
stage Gradient gradient(Image in, int x, int y,
                        bool euclidean  // = off The steepness is the gradient's length, and not |dx| + |dy|
) {
    const Pixel falling = premultiply(at(in, x + 1, y + 1)) - premultiply(at(in, x - 1, y - 1));
    const Pixel rising = premultiply(at(in, x + 1, y - 1)) - premultiply(at(in, x - 1, y + 1));
    Pixel dx = falling + rising + 2.0f * (premultiply(at(in, x + 1, y)) - premultiply(at(in, x - 1, y)));
    Pixel dy = falling - rising + 2.0f * (premultiply(at(in, x, y + 1)) - premultiply(at(in, x, y - 1)));
    Gradient steepest = {-1.0f, 0};
    for (int channel = 0; channel < (sizeof(Pixel) > sizeof(float) ? 3 : 1); ++channel) {
        const float u = ((float4)dx).x, v = ((float4)dy).x;
        const float steepness = euclidean ? sqrt(u * u + v * v) : fabs(u) + fabs(v);
        const int heading = fabs(v) < 0.41421356f * fabs(u) ? 0 : fabs(v) > 2.41421356f * fabs(u) ? 1 : u * v < 0.0f ? 3 : 2;
        if (steepness > steepest.steepness * 1.00002f) steepest = (Gradient){steepness, heading};
        dx = next_channel(dx);
        dy = next_channel(dy);
    }
    return steepest;
}

// Gives each weak pixel of an edge its own index, as the root of a group.
stage int ridges(Image steepness, Image heading, int x, int y, int width,
                 float low,  // = 0.4 An edge is nowhere less steep than this; a step from black to white is 4
                 float high  // = 0.8 An edge is somewhere steeper than this
) {
    const int way = int_at(heading, x, y);
    const float before = way == 0 ? at(steepness, x - 1, y) : way == 1 ? at(steepness, x, y - 1)
                       : way == 2 ? at(steepness, x - 1, y - 1) : at(steepness, x + 1, y - 1);
    const float after = way == 0 ? at(steepness, x + 1, y) : way == 1 ? at(steepness, x, y + 1)
                      : way == 2 ? at(steepness, x + 1, y + 1) : at(steepness, x - 1, y + 1);
    // Equal steps in a picture differ by their rounding here, and must still count as equal.
    const float less = at(steepness, x, y) * 0.99998f, more = at(steepness, x, y) * 1.00002f;
    const bool is_ridge = less > before && (way < 2 ? more : less) > after && less > fmin(low, high);
    return !is_ridge ? NO_EDGE : less > fmax(low, high) ? STRONG : y * width + x;
}

// Joins a weak pixel with its neighbours. A group that meets a strong pixel gets STRONG as its root.
static inline void link_pixel(global int* parents, int x, int y, int width, int height) {
    if (parents[y * width + x] < 0) return;
    for (int row = max(y - 1, 0); row <= min(y + 1, height - 1); ++row)
        for (int i = row * width + max(x - 1, 0); i <= row * width + min(x + 1, width - 1); ++i)
            if (parents[i] != NO_EDGE) join_groups(parents, y * width + x, i);
}

kernel void linked(global const int* ridges, global int* parents, int width, int height) {
    const int x = get_global_id(0), y = get_global_id(1);
    if (x < width && y < height) link_pixel(parents, x, y, width, height);
}

kernel void linked_cpu(global const int* ridges, global int* parents, int width, int height) {
    const int y = get_global_id(1);
    for (int x = 0; x < width && y < height; ++x) link_pixel(parents, x, y, width, height);
}

stage float canny(Image linked, Image in, int x, int y, int width) {
    int pixel = y * width + x, parent = int_at(linked, x, y);
    while (parent >= 0 && parent != pixel) {
        pixel = parent;
        parent = int_at(linked, pixel % width, pixel / width);
    }
    return isnan(value_at(in, x, y)) ? NAN : parent == STRONG;
}
