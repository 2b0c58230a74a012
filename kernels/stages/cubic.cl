//@ format = 1
//@ about = "Resamples with Keys' cubic, which widens when shrinking"
//@ size = ["width", "height"]
//@ range = "input"
#include <keys.h>

stage Pixel cubic(Image in, int x, int y, int width, int height,
                  float a  // = -0.5 [-2, 0] Sharpness: -0.5 is Catmull-Rom, -0.75 is OpenCV's
) {
    const Taps across = taps(x, in.width, width), down = taps(y, in.height, height);
    Pixel sum = 0.0f;
    float total = 0.0f;
    for (int j = 0; j < down.count; ++j) {
        if (!tap_counts(down, j)) continue;
        Pixel row_sum = 0.0f;
        float row_total = 0.0f;
        for (int i = 0; i < across.count; ++i) {
            if (!tap_counts(across, i)) continue;
            const float weight = tap_weight(across, i, a);
            row_sum += weight * premultiply(at(in, across.first + i, down.first + j));
            row_total += weight;
        }
        sum += tap_weight(down, j, a) * row_sum;
        total += tap_weight(down, j, a) * row_total;
    }
    return unpremultiply(sum / total);
}
