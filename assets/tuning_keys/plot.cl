// The code of <plot.cl> as release 0.1.0 had it. Tunings are stored under a hash of it, so never change this file.
float distance2(float x, float y, float run, float rise) {
    const float along = saturate(-(x * run + y * rise) / (run * run + rise * rise));
    const float dx = x + along * run, dy = y + along * rise;
    return dx * dx + dy * dy;
}
stage Rgba8 plot(Image values, Image colours, int x, int y, int height,
                 RangeMin bottom,  // The value at the foot of the plot
                 RangeMax top,     // The value at the head of the plot
                 float thickness   // = 3 [1, 5] Of the curve, in pixels; it grows with plots over 720 high
) {
    const Rgba8 colour = rgba8_at(colours, x, 0);
    const int strip = height - max(1, height / 10);
    if (y >= strip) return colour;
    const float span = 0.8f * strip, middle = 0.5f * strip - (y + 0.5f);
    const float scale = top == bottom ? 0.0f : span / (bottom - top), level = 0.5f * top + 0.5f * bottom;
    const float here = middle + (value_at(values, x, 0) - level) * scale;
    const float zoom = height > 720 ? height / 720.0f : 1.0f;
    const int run = (height + 719) / 720 & 0xffff;  // the mask shows the compiler that no index wraps
    float nearest = INFINITY;
#pragma unroll
    for (int i = -3; i < 3; ++i) {
        const float from = middle + (value_at(values, x + i * run, 0) - level) * scale;
        const float to = middle + (value_at(values, x + (i + 1) * run, 0) - level) * scale;
        const float d2 = distance2(i * run, from, run, to - from);
        nearest = d2 < nearest ? d2 : nearest;
    }
    const float curve = saturate(0.5f * thickness * zoom + 0.5f - sqrt(nearest));
    const float under = saturate(0.5f - here) * (0.1f + 0.4f * saturate(1.0f + here / strip));
    const float quarter = middle * (4.0f / span);
    const bool ruled = fabs(quarter - floor(quarter + 0.5f)) * span < 2.0f && fabs(quarter) < 2.5f;
    const float paper = ruled ? 0.17f : 0.085f;
    const float alpha = channel(colour, 3), ink = alpha * (under + curve - under * curve);
    const float base = paper * (1.0f - ink) + 0.2f * curve * alpha, gain = ink - 0.2f * curve * alpha;
    return rgba8(base + gain * channel(colour, 0), base + gain * channel(colour, 1),
                 base + gain * channel(colour, 2), 1.0f);
}
