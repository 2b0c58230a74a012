// Shows a result with its contrast stretched, beside or less another picture, and with odd values
// marked. The engine defines SHOWN_TYPE and OTHER_TYPE.
#include "target.h"

#define JOIN(from) float4_from_##from
#define AS_FLOAT4(from) JOIN(from)

// The panel's legend has the same colours.
#define MISSING 0xffff00ffu
#define INFINITE 0xff00ffffu
#define TOO_HIGH 0xff0000ffu
#define TOO_LOW 0xffff6000u

INLINE float4 stretched(float4 c, float low, float scale) {
    return (float4)((c.xyz - low) * scale, c.w);
}

// Values that a picture file would clamp.
INLINE Rgba8 marked(float4 raw, float4 shown, Rgba8 otherwise) {
    const float most = fmax(shown.x, fmax(shown.y, shown.z)), least = fmin(shown.x, fmin(shown.y, shown.z));
    const float hair = 1e-5f;
    if (any(raw != raw)) return MISSING;
    if (any(fabs(raw) == INFINITY)) return INFINITE;
    return most > 1 + hair ? TOO_HIGH : least < -hair ? TOO_LOW : otherwise;
}

kernel void view(global const SHOWN_TYPE* restrict shown, int shown_pitch, int width, int height, float shown_low,
                 float shown_scale, global const OTHER_TYPE* restrict other, int other_pitch, int other_width,
                 int other_height, float other_low, float other_scale, Rgba8Target out, int out_pitch, float wipe,
                 float gain, int marks) {
    const int x = get_global_id(0), y = get_global_id(1);
    if (x >= width || y >= height) return;
    float4 raw = AS_FLOAT4(SHOWN_TYPE)(shown[y * shown_pitch + x]);
    float4 colour = stretched(raw, shown_low, shown_scale);

    if (gain > 0 || x + 0.5f < wipe) {
        const int column = min((int)((x + 0.5f) * ((float)other_width / width)), other_width - 1);
        const int row = min((int)((y + 0.5f) * ((float)other_height / height)), other_height - 1);
        const float4 second = AS_FLOAT4(OTHER_TYPE)(other[row * other_pitch + column]);
        if (gain > 0) {
            // A difference in alpha alone shows as grey.
            const float4 apart = fabs(raw - second) * gain;
            colour = (float4)(apart.xyz * fabs(shown_scale) + apart.w, 1.0f);
        } else {
            raw = second;
            colour = stretched(second, other_low, other_scale);
        }
    }
    const Rgba8 plain = Rgba8_from_float4(colour);
    put(out, out_pitch, x, y, marks ? marked(raw, colour, plain) : plain);
}
