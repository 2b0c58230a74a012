//@ format = 1
//@ about = "Each row shows one helper"
//@ size = ["input_width", 22]

#include <random.h>
#include "parts/bias.h"
#include "parts/bias.h"

stage Pixel helpers(int y, Image in, uint frame, int x, float time, int height, int width) {
    const Pixel p = at(in, x, y % in.height), q = at(in, x + 3, -2);
    const Pixel none = 0.0f * p;
    const float v = value_at(in, x - 2, y);
    const float4 c = colour_at(in, x + 2, 3);
    const uint bits = random_bits(7, frame, x);
    switch (y) {
    case 0: return p;
    case 1: return q;
    case 2: return none + v;
    case 3: return none + (c.x + 2 * c.y + 4 * c.z + 8 * c.w) / 15;
    case 4: return none + channel(rgba8_at(in, x, 1), x % 4);
    case 5: return none + channel(rgba8(v, 1 - v, 2 * v, 0.25f), x % 4);
    case 6: return premultiply(p);
    case 7: return unpremultiply(0.5f * (premultiply(p) + premultiply(q)));
    case 8: return keep_alpha(0.5f * p, q);
    case 9: return alpha_of(p);
    case 10: return grey_of(p);
    case 11: return channel_mean(p);
    case 12: return next_channel(p);
    case 13: return saturate(3 * p - 1) + saturate(NAN);
    case 14: return lesser(p, q) + 0.5f * greater(p, q) + (isnan(lesser(v, NAN)) && isnan(greater(NAN, v)));
    case 15: return sine(3 * p);
    case 16: return exponential(-3 * p);
    case 17: return power(p - 0.2f, 2.2f);
    case 18: return none + sine(c.xyz).y + exponential(c.xyz).z + power(c, 0.5f).x + saturate(2 * c.xyz).x;
    case 19: return none + uniform(bits) + 2 * uniform(scrambled(bits));
    case 20: return none + biased(v);
    default: return none + (x == 0 ? time : x == 1 ? frame : x == 2 ? width : x == 3 ? height : x == 4 ? in.width : in.height);
    }
}
