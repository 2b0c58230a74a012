// This kernel runs as a single work-item at the start of each step. It fills in the table that pathtrace.h
// describes.

//@ format = 1
//@ about = "Moves the camera and the lamp, lays out the scene, and decides how much old light still holds"
//@ work_size = [1, 1]
#include "pathtrace_scenes.h"

#define GLIDE 1.6f      // The camera takes this many seconds to move from one shot to the next.
#define FIELD 0.56f     // The field of view is given as the picture's height divided by its distance.
#define SHOTS 55        // The tour repeats after this many shots.
#define POSE 5          // A shot is described by this many numbers, from YAW on.

static void put3(global float* to, int stride, float3 v) {
    to[0] = v.x;
    to[stride] = v.y;
    to[2 * stride] = v.z;
}

static float3 direction(float yaw, float pitch) {
    return (float3)(sin(yaw) * cos(pitch), sin(pitch), cos(yaw) * cos(pitch));
}

// Writes a material into the table. In the furnace test, each object emits as much light as it absorbs (Kirchhoff's
// law), so the light must come out as 1 everywhere.
static void put_finish(global float* column, constant Finish* finish, bool furnace) {
    const float3 colour = vload3(0, finish->colour);
    put3(column + COLOUR * THINGS, THINGS, colour);
    put3(column + GLOW * THINGS, THINGS, furnace ? 1.0f - colour : finish->glow * colour);
    column[KIND * THINGS] = finish->kind;
    column[COAT * THINGS] = finish->coat;
    column[ROUGHNESS * THINGS] = finish->roughness;
}

// Moves the camera and the lamp to a new shot after every `hold` seconds, unless the user is dragging one of them.
static void move(global float* now, bool walls, float hold, float dt, float2 drag, int button) {
    const float turn = 2.0f * M_PI_F / SHOTS * now[SHOT], sweep = walls ? 0.3f : 1.1f;
    const float goal[POSE] = {sweep * sin(21.0f * turn + 0.25f), 0.22f + 0.11f * sin(13.0f * turn),
                              9.0f - 0.8f * sin(8.0f * turn), -1.9f * cos(17.0f * turn),
                              0.55f + 0.15f * sin(9.0f * turn)};
    const float before = smoothstep(0.0f, GLIDE, now[TIMER]), after = smoothstep(0.0f, GLIDE, now[TIMER] + dt);
    if (now[DISTANCE] == 0.0f) {
        for (int i = 0; i < POSE; ++i) now[YAW + i] = goal[i];
        now[TIMER] = GLIDE;
    } else if (before < 1.0f) {
        for (int i = 0; i < POSE; ++i) now[YAW + i] += (goal[i] - now[YAW + i]) * (after - before) / (1.0f - before);
    }
    now[TIMER] = button ? GLIDE : fmin(now[TIMER] + dt, GLIDE + hold);
    if (hold > 0.0f && now[TIMER] >= GLIDE + hold) {
        now[TIMER] = 0.0f;
        now[SHOT] = ((int)now[SHOT] + 1) % SHOTS;
    }
    if (button && any(drag != 0.0f)) {
        global float* angles = now + (button == 1 ? YAW : LAMP_YAW);
        const float2 change = drag * (button == 1 ? (float2)(-4.0f, 2.0f) : (float2)(6.0f, -2.0f));
        angles[0] = remainder(angles[0] + change.x, 2.0f * M_PI_F);
        angles[1] += change.y;
    }
    if (walls) now[YAW] = clamp(now[YAW], -0.45f, 0.45f);
    now[PITCH] = clamp(now[PITCH], 0.0f, walls ? 0.35f : 1.4f);
    now[LAMP_PITCH] = clamp(now[LAMP_PITCH], 0.33f, 1.5f);
}

static bool differ(global const float* a, global const float* b, int from, int to) {
    bool any_differs = false;
    for (int i = from; i < to; ++i) any_differs |= a[i] != b[i];
    return any_differs;
}

// The kernel takes `sum` as an input only to learn the picture's size.
kernel void arrange(global const float* was, global const float4* sum, int sum_width, int sum_height, global float* now,
                    int scene,       // = sunset [sunset, room, night, studio]
                    float hold,      // = 8 [0, 120] Seconds that each shot is held. 0 holds it for good
                    float aperture,  // = 0.05 [0, 0.4] The radius of the lens, which blurs what is near or far
                    int bounces,     // = 6 [1, 100] The most surfaces on a path
                    float ceiling,   // = 7 [1, 100] Dims any brighter path, which would leave a speck. 100 dims none
                    int furnace,     // = off The white furnace, a test in which everything should vanish
                    float dt,        // = @dt
                    float2 motion,   // = @motion
                    int button       // = @button
) {
    constant Scene* set = scenes + scene;
    const bool walls = set->walls != 0.0f;
    for (int i = AGE; i < SCENE_FLOATS; ++i) now[i] = was[i];
    move(now, walls, hold, dt, motion * dt, button);

    for (int k = 0; k < (walls ? LAMP : LEFT_WALL); ++k) put_finish(now + k, set->flats + k, furnace);
    for (int k = FIRST_BALL; k < THINGS && set->balls[k - FIRST_BALL].radius > 0.0f; ++k) {
        constant Ball* ball = set->balls + (k - FIRST_BALL);
        put3(now + k, THINGS, (float3)(ball->x, ball->radius, ball->z));
        now[RADIUS * THINGS + k] = ball->radius;
        put_finish(now + k, &ball->finish, furnace);
        now[LAST_BALL] = k;
    }
    const float3 to_lamp = direction(now[LAMP_YAW], now[LAMP_PITCH]);
    put3(now + LAMP, THINGS, walls ? (float3)(2.5f * to_lamp.x, 4.0f, 1.5f + 2.0f * to_lamp.z) : 60.0f * to_lamp);
    now[RADIUS * THINGS + LAMP] = walls ? 0.95f : 19.0f;
    put3(now + GLOW * THINGS + LAMP, THINGS, furnace ? (float3)(1.0f) : vload3(0, set->lamp));
    put3(now + HORIZON, 1, furnace ? (float3)(1.0f) : vload3(0, set->horizon));
    put3(now + ZENITH, 1, furnace ? (float3)(1.0f) : vload3(0, set->zenith));
    now[WALLS] = walls;
    now[BOUNCES] = bounces;
    now[CEILING] = ceiling;

    // AHEAD runs from the eye to the focal plane. RIGHT and UP are each as long as the picture's height in that
    // plane.
    const float3 back = direction(now[YAW], now[PITCH]), right = (float3)(cos(now[YAW]), 0.0f, -sin(now[YAW]));
    const float focus = now[DISTANCE] - 1.0f;
    put3(now + EYE, 1, (float3)(0.0f, walls ? 1.2f : 0.7f, 0.0f) + now[DISTANCE] * back);
    put3(now + AHEAD, 1, -focus * back);
    put3(now + RIGHT, 1, FIELD * focus * right);
    put3(now + UP, 1, FIELD * focus * cross(back, right));
    now[LENS] = aperture / (FIELD * focus);
    now[PIXELS] = sum_width;
    now[PIXELS + 1] = sum_height;

    // KEEP is the fraction of the accumulated light that survives this step. A change of scene makes all of it
    // wrong, so none is kept. After a move it is still nearly right, and a short trail looks better than more
    // noise. Even at rest a little is dropped, so that the sums never outgrow a float's precision.
    const bool cut = differ(was, now, RADIUS * THINGS, EYE), moved = differ(was, now, 0, AGE);
    now[AGE] = moved ? 0.0f : fmin(was[AGE] + 1.0f, 65536.0f);
    now[KEEP] = cut ? 0.0f : moved ? 0.6f / (1.0f + 0.1f * was[AGE]) : fmin(0.6f + 0.05f * now[AGE], 1.0f - 0x1p-16f);
}
