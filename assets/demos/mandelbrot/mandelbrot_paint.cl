// This stage picks each pixel's colour from its escape time, and shades it by the slope of the escape times.

//@ format = 1
//@ about = "Colours escape times, and lights them as a landscape"

// Colour is computed one channel at a time, because a CPU driver vectorises a stage only if it uses scalars.
stage Rgba8 paint(Image escape, int x, int y, int height,
                  float3 colour1,  // = #0a2166 The four colours that take turns
                  float3 colour2,  // = #1b9bd1
                  float3 colour3,  // = #e6dcc0
                  float3 colour4,  // = #d9700f
                  float3 threads,  // = #140a1e The colour of detail finer than a pixel
                  float3 inside,   // = #04030a The colour of the set
                  float period,    // = 56 [4, 1000] Iterations for one turn of the colours
                  float shift,     // = 0 [-1, 1] Turns the colours
                  float relief,    // = 0.6 [0, 1] How strongly slopes are lit
                  float night      // = 0.15 [0, 1] Darkens what is far from the set
) {
    const float time = value_at(escape, x, y);
    const float east = value_at(escape, x + 1, y) - time, west = time - value_at(escape, x - 1, y);
    const float south = value_at(escape, x, y + 1) - time, north = time - value_at(escape, x, y - 1);

    // The set is about 1 / sqrt(steep) pixels away. Within a pixel of the set, the escape time varies so fast that
    // one sample of it is noise, and would sparkle as the view moves. There the colour fades to `threads`.
    const float steep = 0.5f * (east * east + west * west + south * south + north * north);
    const float clear = 1.0f / (1.0f + 0.018f * steep);

    // The light comes from the top left. Slopes are measured relative to the picture's height, so that the shading
    // looks the same at any size.
    const float gentle = 50.0f / height, level = 1.0f / sqrt(steep + gentle * gentle);
    const float facing = 0.35f * (east + west + south + north) * level, far = gentle * level;
    const float light = (1.0f + 0.6f * relief * facing) * (1.0f - night * far * far);
    const float lit = facing > 0.01f ? facing * facing : 0.0f, shine = 0.25f * relief * lit * lit * lit;

    // The second term of `turns` changes the colour faster during the first few iterations, which cover most of a
    // view of the whole set. `place` goes round the colour wheel from -2 to 2. It is 0 at the first colour, 1 at
    // the second, 2 or -2 at the third, and -1 at the fourth.
    const float turns = time * (1.0f / period) - 6.0f / (time + 12.0f) + (0.32f + shift);
    const float place = 4.0f * (turns - ((turns + ROUNDER) - ROUNDER));
    const float t = fabs(fabs(place) - 1.0f), odd = t * t * (3.0f - 2.0f * t), even = 1.0f - odd;
#define WHEEL(c) (odd * (fabs(place) < 1.0f ? colour1.c : colour3.c) + even * (place > 0.0f ? colour2.c : colour4.c))
#define SHADE(c) (time < 0.0f ? inside.c : threads.c + clear * (light * WHEEL(c) + shine - threads.c))
    return rgba8(SHADE(x), SHADE(y), SHADE(z), 1.0f);
}
