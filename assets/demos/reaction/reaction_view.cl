// These stages draw the reaction. They colour each shape by its age and by how crowded it is.

//@ format = 1
//@ about = "Shows the catalyst as a glossy relief"

// Extracts the catalyst, which is the lower plane of the dish.
stage float catalyst(Image dish, int x, int y, int height) {
    return value_at(dish, x, y + height);
}

// Keeps a fading average of the catalyst. Where there is now more than the average, a shape is drawn as young.
// Where there is less, a faint trace of the old shape remains.
stage float remember(Image memory, Image dish, int x, int y, int height,
                     float forgetting  // = 0.012 [0.002, 0.1] The share of the memory that a step replaces
) {
    return mix(value_at(memory, x, y), value_at(dish, x, y + height), forgetting);
}

// Averages the missing food around a point. More food is missing in the middle of a crowd of shapes than at its
// edge.
stage float crowding(Image dish, int x, int y, int height) {
    float sum = 0.0f;
    for (int j = -2; j <= 2; ++j)
        for (int i = -2; i <= 2; ++i)
            sum += value_at(dish, 4 * x + 2 * i + 2, clamp(4 * y + 2 * j + 2, 0, dish.height / 2 - 1));
    return sum / 25;
}

stage Rgba8 view(Image body, Image past, Image crowd, int x, int y, int height, int cells_down,
                 float level,           // = 0.16 [0.02, 0.4] The amount of catalyst at a shape's edge
                 float relief,          // = 1 [0, 3]
                 float3 ground_colour,  // = #04101e
                 float3 young_colour,   // = #ffe070
                 float3 sparse_colour,  // = #ff4040
                 float3 dense_colour    // = #8028e0
) {
    const float pixels = (float)height / cells_down;  // A cell is this many pixels wide.
    const float v = value_at(body, x, y) * (1.0f / level);
    const float dx = (value_at(body, x + 1, y) - value_at(body, x - 1, y)) * (0.5f * pixels / level);
    const float dy = (value_at(body, x, y + 1) - value_at(body, x, y - 1)) * (0.5f * pixels / level);
    const float inside = saturate(0.5f + (v - 1.0f) * 2.5f * pixels);

    // A shape's height is the square root of the catalyst above `level`, so shapes are round and have steep sides.
    const float steep = relief * 1.6f / sqrt(fabs(v - 1.0f) + 0.06f), nx = steep * dx, ny = steep * dy;
    const float nz = 1.0f / sqrt(1.0f + nx * nx + ny * ny);
    const float diffuse = saturate(nz * (0.42f * nx + 0.54f * ny + 0.73f));
    const float mirror = saturate(1.0f - 14.0f * (1.0f - nz * (0.226f * nx + 0.29f * ny + 0.93f)));
    const float gloss = 0.75f * mirror * mirror * mirror * mirror;

    const float dense = saturate(value_at(crowd, x, y) * (0.7f / level) - 1.65f);
    const float before = value_at(past, x, y) * (1.0f / level), young = inside * saturate(0.9f * (v - before));
    const float shadow = saturate(1.0f + 2.0f * relief * (0.6f * dx + 0.8f * dy));
    const float own = mix(0.1f * v * shadow + 0.25f * saturate(before - v), 0.25f + 0.85f * diffuse, inside);
    const float ground = (1.0f - inside) * (0.5f + 0.5f * shadow);
#define HUE(c) mix(mix(sparse_colour.c, dense_colour.c, dense), young_colour.c, young)
#define LIT(c) own * HUE(c) + ground * ground_colour.c + inside * gloss
    return rgba8(LIT(x), LIT(y), LIT(z), 1.0f);
}
