// This stage plots a series as a curve, in four passes.
//
//   colours -> tints ---------------> plot
//   values  -> envelope -> outline ---^
//
// For antialiasing, each column of pixels is divided into four vertical slivers. The early passes find the top and
// the bottom of the curve in each sliver. The last pass then does little work for each pixel, however long the
// series or thick the curve.

//@ format = 1
//@ about = "Draws a row of values as a curve with labelled axes, over a strip, in a row of colours"
//@ tints.size = ["width", 1]
//@ envelope.size = ["width", 2]
//@ outline.size = ["width", 8]
//@ size = ["width", "height"]
//@ units = "none"

// This y coordinate is below every picture. It marks a sliver that the curve does not touch.
#define NOWHERE 1e30f

// Finds the colour of each column. Neighbouring colours are blended, except across the edge of a gap.
stage Rgba8 tints(Image values, Image colours, int x,
                  Axes axes  // = on Numbers and names beside the plot
) {
    const float2 place = vload2(clamp(4 * (x - axes.start) + 2, 0, 4 * (axes.end - axes.start)), axes.places);
    const float among = (place.x + place.y + 0.5f) * ((float)colours.width / values.width) - 0.5f;
    const float before = floor(among), share = among - before;
    const Rgba8 left = rgba8_at(colours, (int)before, 0), right = rgba8_at(colours, (int)before + 1, 0);
    if (left >> 24 != right >> 24) return share < 0.5f ? left : right;
    return Rgba8_from_float4(mix(float4_from_Rgba8(left), float4_from_Rgba8(right), share));
}

// Returns the y coordinate at which a sample is drawn, or NaN for a gap. A constant series is drawn halfway up.
float depth_of(Image values, int sample, Axes axes, float bottom, float top) {
    const float value = value_at(values, sample, 0);
    const float share = top == bottom ? 0.5f : (0.5f * value - 0.5f * bottom) / (0.5f * top - 0.5f * bottom);
    return fabs(value) < INFINITY ? axes.foot + clamp(share, -1e20f, 1e20f) * (axes.head - axes.foot) : NAN;
}

// Finds the curve's highest point in each sliver (row 0) and its lowest point (row 1). The lowest is negated, so
// that both are minima. Every sample is examined, so even a narrow spike reaches its full height.
stage float4 envelope(Image values, int x, int y, Axes axes,
                      RangeMin bottom,  // The value at the foot of the plot
                      RangeMax top      // The value at the head of the plot
) {
    if (x < axes.start || x >= axes.end) return NOWHERE;
    const float side = y == 0 ? 1.0f : -1.0f;
    float edges[5], least[4];
    int samples[5];
    for (int i = 0; i < 5; ++i) {
        const float2 place = vload2(4 * (x - axes.start) + i, axes.places);
        samples[i] = (int)place.x;
        const float from = depth_of(values, samples[i], axes, bottom, top);
        const float to = depth_of(values, samples[i] + 1, axes, bottom, top);
        edges[i] = side * (place.y > 0 ? from + place.y * (to - from) : from);
    }
    for (int i = 0; i < 4; ++i) {
        least[i] = fmin(NOWHERE, fmin(edges[i], edges[i + 1]));
        for (int sample = samples[i] + 1; sample <= samples[i + 1]; ++sample)
            least[i] = fmin(least[i], side * depth_of(values, sample, axes, bottom, top));
    }
    return (float4)(least[0], least[1], least[2], least[3]);
}

// Thickens the envelope, as if it were drawn with a round pen. Rows 0 to 3 hold the top of the line in each of the
// four slivers, and rows 4 to 7 hold its bottom.
stage float outline(Image envelope, int x, int y, Axes axes,
                    float thickness  // = 3 [1, 5] Of the curve, in pixels; it grows with plots over 720 high
) {
    const float radius = 0.5f * thickness * axes.zoom;
    const int reach = (int)radius + 1;
    float4 least = NOWHERE;
    for (int i = -reach; i <= reach; ++i) {
        const float4 aside = i + 0.25f * ((float4)(0.0f, 1.0f, 2.0f, 3.0f) - (float)(y & 3));
        const float4 squared = radius * radius - aside * aside;
        const float4 reached = colour_at(envelope, x + i, y >> 2) - sqrt(fabs(squared));
        least = (squared > 0.0f) & (reached < least) ? reached : least;
    }
    const float extreme = min(min(least.x, least.y), min(least.z, least.w));
    return y < 4 ? extreme : -extreme;
}

// Draws the plot. Colour is handled one channel at a time, with no float4, so that CPU drivers can vectorise across
// pixels.
stage Rgba8 plot(Image outline, Image tints, int x, int y, int width, Axes axes) {
    const Rgba8 colour = rgba8_at(tints, x, 0);
    const bool is_between_sides = x >= axes.left && x < axes.right;
    const bool is_in_area = is_between_sides && y >= axes.top && y < axes.bottom;
    const bool is_in_strip = is_between_sides && y >= axes.bottom && y < axes.strip_end;
    // If the plot has no labels, gaps in the strip stay transparent.
    if (is_in_strip && axes.left == 0) return colour;

    float curve = 0.0f, under = 0.0f;
    for (int i = 0; i < 4; ++i) {
        const float below_top = saturate(y + 1.0f - value_at(outline, x, i));
        under += below_top;
        curve += saturate(below_top - saturate(y + 1.0f - value_at(outline, x, 4 + i)));
    }
    curve = is_in_area ? 0.25f * curve : 0.0f;
    const float glow = 0.1f + 0.3f * (axes.bottom - y) / max(1, axes.bottom - axes.top);
    const float alpha = channel(colour, 3);
    const float wash = alpha * (is_in_area ? 0.25f * under * glow : is_in_strip ? 1.0f : 0.0f);

    const float ruled = axes.rules[x] + axes.rules[width + y];
    const float text = x < axes.ink_rows[2 * y + 1] ? axes.ink[axes.ink_rows[2 * y] + x] : 0.0f;
    const float paper = !is_in_area ? 0.06f + 0.86f * text : ruled > 0.0f ? 0.17f : 0.085f;

    // The curve is lightened, so that it is visible even at the dark end of a colour table. Where it has no colour,
    // it is grey.
    const float base = paper * (1.0f - wash) * (1.0f - curve) + curve * (0.6f - 0.35f * alpha);
    const float gain = wash * (1.0f - curve) + 0.75f * curve * alpha;
    return rgba8(base + gain * channel(colour, 0), base + gain * channel(colour, 1),
                 base + gain * channel(colour, 2), 1.0f);
}
