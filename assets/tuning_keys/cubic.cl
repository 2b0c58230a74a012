// The code of <cubic.cl> as release 0.1.0 had it. Tunings are stored under a hash of it, so never change this file.
#include <keys.h>
stage Pixel cubic(Image in, int x, int y, int width, int height,
                  float a  // = -0.5 [-2, 0] Sharpness: -0.5 is Catmull-Rom, -0.75 is OpenCV's
) {
    const Taps across = taps(x, in.width, width), down = taps(y, in.height, height);
    const Pixel nearest = premultiply(at(in, nearest_sample(across), nearest_sample(down)));
    const Pixel level = LEVEL_OF(nearest);
    Pixel sum = 0.0f, part = 0.0f;
    float total = 0.0f, part_total = 0.0f;
    uint terms = 0;
    for (int j = 0; j < down.count; ++j) {
        if (!tap_counts(down, j)) continue;
        for (int i = 0; i < across.count; ++i) {
            if (!tap_counts(across, i)) continue;
            const float weight = tap_weight(down, j, a) * tap_weight(across, i, a);
            part += weight * (premultiply(at(in, across.first + i, down.first + j)) - level);
            part_total += weight;
            if (++terms % CARRY_TERMS != 0) continue;
            CARRY(Pixel, sum, part);
            CARRY(float, total, part_total);
        }
    }
    return unpremultiply(level + (sum + part) / (total + part_total));
}
