// This stage finds how far each pixel moves from one picture to another, by the method of Lucas and Kanade (1981).
// That holds only for small motions, so it starts on the smallest level of a pyramid, and each level refines the
// answer of the one after it.
//
//   pair -> pairs -> guess -> terms -> row_terms -> flow, whose result is the next turn's guess
//@ format = 1
//@ about = "Each pixel's motion from the first picture to the second, in pixels, as x then y"
//@ levels = "levels"
//@ pairs.pyramid = true
//@ repeat = "iterations"
#include <pyramid.h>
#include <sampling.h>

stage float2 pair(Image first, Image second, int x, int y,
                  int levels,     // = 6 [1, 10] Each doubles the greatest motion that can be found
                  int iterations, // = 3 [1, 10] At each level
                  float black,    // = 0% The darkest value
                  float white     // = 100% The lightest value
) {
    const float2 both = (float2)(value_at(first, x, y) * alpha_at(first, x, y), value_at(second, x, y) * alpha_at(second, x, y));
    return fabs(both) < INFINITY && white != black ? (both - black) / (white - black) : 0.0f;
}

stage float2 pairs(Image pair, int x, int y) {
    return reduced_at(pair, x, y);
}

stage float2 guess(Image flow_coarser, Image pairs, int x, int y) {
    return 2.0f * expanded_at(flow_coarser, x, y);
}

typedef struct {
    float3 tensor;  // These are dx * dx, dx * dy and dy * dy.
    float2 pull;
} Terms;

// Each pixel says how the motion must be along its gradient, if its brightness stays the same as it moves.
stage Terms terms(Image guess, Image pairs, int x, int y) {
    const float2 motion = at(guess, x, y), place = (float2)(x, y) + motion;
    const float2 slope = 0.5f * (float2)(at(pairs, x + 1, y).x - at(pairs, x - 1, y).x, at(pairs, x, y + 1).x - at(pairs, x, y - 1).x);
    const float along = dot(slope, motion) + at(pairs, x, y).x - bilinear_numbers_at(pairs, place.x, place.y).y;
    // A pixel that leaves the picture has nothing to be compared with.
    const bool stays = place.x >= 0 && place.y >= 0 && place.x <= pairs.width - 1 && place.y <= pairs.height - 1;
    const float2 counted = stays ? slope : 0.0f;
    return (Terms){counted.xxy * counted.xyy, counted * along};
}

typedef struct {
    float3 tensors;
    float2 pulls;
} Sums;

stage Sums row_terms(Image tensor, Image pull, int x, int y,
                     int radius  // = 7 [1, 32] Of the window that is taken to move as one, in pixels
) {
    Sums sums = {0.0f};
    for (int u = x - radius; u <= x + radius; ++u)
        sums = (Sums){sums.tensors + float3_at(tensor, u, y), sums.pulls + float2_at(pull, u, y)};
    return sums;
}

// Finds the motion that suits the whole window best. Where the window has too little detail, the guess remains.
stage float2 flow(Image guess, Image tensors, Image pulls, int x, int y, int radius,
                  float noise  // = 0.002 [0.0001, 0.1] A smaller slope is not trusted, as a share of white
) {
    Sums sums = {0.0f};
    for (int v = y - radius; v <= y + radius; ++v)
        sums = (Sums){sums.tensors + float3_at(tensors, x, v), sums.pulls + float2_at(pulls, x, v)};
    const float least = noise * (2 * radius + 1), doubt = 0.002f * (sums.tensors.x + sums.tensors.z) + least * least;
    const float3 t = sums.tensors + doubt * (float3)(1.0f, 0.0f, 1.0f);
    const float2 motion = at(guess, x, y), pull = sums.pulls + doubt * motion;
    // A slope says nothing about a change of more than a pixel or two.
    return clamp((t.zx * pull - t.y * pull.yx) / (t.x * t.z - t.y * t.y), motion - 2.0f, motion + 2.0f);
}
