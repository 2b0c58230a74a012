// The code of <warp.cl> as release 0.1.0 had it. Tunings are stored under a hash of it, so never change this file.
Pixel bilinear(Image in, float u, float v) {
    u = clamp(u, 0.0f, in.width - 1.0f);
    v = clamp(v, 0.0f, in.height - 1.0f);
    const int left = (int)u, top = (int)v, right = left + (u > left), bottom = top + (v > top);
    const Pixel above = mix(premultiply(at(in, left, top)), premultiply(at(in, right, top)), u - left);
    const Pixel below = mix(premultiply(at(in, left, bottom)), premultiply(at(in, right, bottom)), u - left);
    return unpremultiply(mix(above, below, v - top));
}
stage Pixel warp(Image in, int x, int y,
                 float swirl,  // = 90 [-720, 720] Degrees of turn at the middle, fading to none at the nearer edge
                 float angle,  // = 0 [-180, 180] Degrees anticlockwise
                 float zoom,   // = 1 [0.1, 10] Over 1 enlarges
                 float2 shift  // = (0 0) Pixels to the right and down
) {
    const float middle_x = 0.5f * (in.width - 1), middle_y = 0.5f * (in.height - 1);
    const float u = (x - middle_x - shift.x) / zoom, v = (y - middle_y - shift.y) / zoom;
    const float nearness = saturate(1.0f - sqrt(u * u + v * v) * (2.0f / min(in.width, in.height)));
    const float turns = (angle + swirl * nearness * nearness) / 360;
    const float s = sine(turns), c = sine(turns + 0.25f), size = sqrt(s * s + c * c);
    return bilinear(in, middle_x + c / size * u - s / size * v, middle_y + s / size * u + c / size * v);
}
