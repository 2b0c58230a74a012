// These stages animate and colour a strange attractor. In each hop, a particle at (x, y) moves to
//
//     x' = sin(a y) + e cos(b x),      y' = sin(c x) + f cos(d y).
//
// This is Peter de Jong's map when e = f = -1, and Clifford Pickover's when a = b and c = d. The map stretches and
// folds the plane, so particles from anywhere soon lie on the same thin sheets. Adding a slowly changing phase to
// each of the four waves makes the sheets move.

//@ format = 1

#define ROUND_SECONDS 600.0f  // At a speed of 1, the shapes repeat after this time.

stage float4 still() { return 0.0f; }

stage float empty() { return 0.0f; }

// Advances the animation's state, which is one pixel. x is the fraction of the cycle that has passed, y and z are
// the phases that dragging has added, and w rises from 0 to 1 while the user is changing them.
stage float4 wander(Image drift,
                    float speed,    // = 1 [0, 10] How fast the shape changes by itself
                    float2 motion,  // = @motion
                    int button,     // = @button
                    float dt        // = @dt
) {
    const float4 was = colour_at(drift, 0, 0);
    const float done = was.x + speed * dt / ROUND_SECONDS;
    const float2 push = button == 1 ? 0.25f * motion : (float2)(0.0f);
    // Holding the right button moves the added phases back to 0.
    const float2 undo = button == 2 ? clamp(was.yz, -0.3f * dt, 0.3f * dt) : (float2)(0.0f);
    const float2 bend = clamp(was.yz + dt * push - undo, -0.25f, 0.25f);
    return (float4)(done - floor(done), bend, saturate(20.0f * length(push + undo / dt)));
}

// Computes the map's coefficients as three pixels: the frequencies, the weights and the phases of the four waves.
// Angles are in turns. x and y are divided by their bounds, 1 + |e| and 1 + |f|, so that they run from -1 to 1.
stage float4 map(Image drift, int x,
                 float4 frequencies,  // = (1.4, -2.3, 2.4, -2.1) [-3, 3] a, b, c and d
                 float2 cosines,      // = (-1, -1) [-2, 2] e and f
                 float roam           // = 0.05 [0, 0.25] How far the phases wander, in turns
) {
    const float4 now = colour_at(drift, 0, 0);
    const float2 bound = 1.0f + fabs(cosines);
    if (x == 0) return frequencies * bound.yxxy * (0.5f * M_1_PI_F);
    if (x == 1) return (float4)(1.0f, cosines.x, 1.0f, cosines.y) / bound.xxyy;
    return (float4)(now.y, 0.25f, now.z, 0.25f) + roam * sine(now.x * (float4)(10.0f, 13.0f, -8.0f, 15.0f));
}

// Turns density into colour. Density spans several orders of magnitude, so it covers the background more and more
// slowly as it grows. The densest parts then fade to the `core` colour.
stage Rgba8 develop(Image density, int x, int y, int height,
                    float exposure,  // = 1.2 [0.1, 10] How strongly the particles show
                    float3 first,    // = #1070ff The colour at one end of the hues
                    float3 middle,   // = #ff2090 The colour between
                    float3 last,     // = #ffa828 The colour at the other end
                    float3 core,     // = #fff8f0 The colour where particles crowd
                    float3 paper     // = #02020a The colour where there are none
) {
    const float here = value_at(density, x, y), amount = here > 1e-6f ? here : 1e-6f;
    const float hue = saturate(value_at(density, x, y + height) / amount);
    const float light = exposure * amount, cover = light / (light + 1.0f);
    const float crowd = cover * light * light / (light * light + 110.0f), tint = cover - crowd;
    const float a = tint * saturate(1.0f - 2.0f * hue), c = tint * saturate(2.0f * hue - 1.0f), b = tint - a - c;
#define MIXED(k) ((1.0f - cover) * paper.k + a * first.k + b * middle.k + c * last.k + crowd * core.k)
    return rgba8(MIXED(x), MIXED(y), MIXED(z), 1.0f);
}
