// The galaxy demo's kernels share these definitions.
//
// The state has a column for each body. Row 0 holds (x, y, z, mass), and row 1 holds (vx, vy, vz, age), where the
// age is the time since the current encounter began. Even columns belong to one galaxy, and odd columns to the
// other. Each galaxy's first body is its halo of dark matter. The rest are stars, in order from the bulge outwards.
#pragma once
#include <random.h>

#define HALOS 2
#define BULGE_SHARE 0.16f

// Returns a star's position in that order, as a fraction between 0 and 1.
static inline float rank_of(int body, int count) {
    return (body / 2 - 0.5f) / max((count - 1 - body % 2) / 2, 1);
}

// Returns a point's offset from the middle of the picture, in units of the picture's height.
//
// The camera is stored as three pixels. `right` and `down` are the picture's axes as directions in space, and
// `middle` is the point that it is centred on. right.w is the picture's height in space, and down.w is its
// brightness.
static inline float2 seen_at(float3 point, float4 right, float4 down, float4 middle) {
    return (float2)(dot(point - middle.xyz, right.xyz), dot(point - middle.xyz, down.xyz)) / right.w;
}
