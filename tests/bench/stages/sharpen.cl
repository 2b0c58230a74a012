// One 3x3 filter, three ways.
//@ format = 1

constant float weights[3][3] = {{-0.05f, -0.2f, -0.05f}, {-0.2f, 2.0f, -0.2f}, {-0.05f, -0.2f, -0.05f}};

stage Pixel any_pixel(Image in, int x, int y) {
    Pixel sum = 0.0f;
    for (int dy = -1; dy <= 1; ++dy)
        for (int dx = -1; dx <= 1; ++dx) sum += weights[dy + 1][dx + 1] * at(in, x + dx, y + dy);
    return keep_alpha(sum, at(in, x, y));
}

// This takes its pixels apart, so it runs one at a time.
stage float4 in_colour(Image in, int x, int y) {
    float3 sum = 0.0f;
    for (int dy = -1; dy <= 1; ++dy)
        for (int dx = -1; dx <= 1; ++dx) sum += weights[dy + 1][dx + 1] * colour_at(in, x + dx, y + dy).xyz;
    return (float4)(sum, colour_at(in, x, y).w);
}

kernel void textbook(read_only image2d_t in, write_only image2d_t out) {
    const sampler_t edges = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_CLAMP_TO_EDGE | CLK_FILTER_NEAREST;
    const int2 here = (int2)(get_global_id(0), get_global_id(1));
    float4 sum = 0.0f;
    for (int dy = -1; dy <= 1; ++dy)
        for (int dx = -1; dx <= 1; ++dx) sum += weights[dy + 1][dx + 1] * read_imagef(in, edges, here + (int2)(dx, dy));
    write_imagef(out, here, sum);
}
