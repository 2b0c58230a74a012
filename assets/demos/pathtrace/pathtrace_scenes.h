// This header lists the scenes. Colours are linear, and all balls rest on the floor. Each ball adds about 5% to the
// time.
#pragma once
#include "pathtrace.h"

// A Finish is the material of a surface.
typedef struct {
    float colour[3], kind, coat, roughness, glow;  // The surface emits `glow` times its colour.
} Finish;

// A Ball is a sphere that touches the floor at (x, z).
typedef struct {
    float x, z, radius;
    Finish finish;
} Ball;

// A Scene has either walls or a sky, and also a lamp, a tiled floor and some balls.
typedef struct {
    float walls, horizon[3], zenith[3], lamp[3];
    Finish flats[LAMP];  // The two floor tiles come first, and then the walls.
    Ball balls[THINGS - FIRST_BALL];
} Scene;

#define CHALK(r, g, b) {{r, g, b}, MATTE, 0, 0, 0}
#define GLAZE(r, g, b) {{r, g, b}, MATTE, 1, 0, 0}
#define POLISH(r, g, b) {{r, g, b}, MATTE, 1, 0.03f, 0}
#define LANTERN(r, g, b, glow) {{r, g, b}, MATTE, 1, 0, glow}
#define CLEAR(r, g, b) {{r, g, b}, GLASS, 1, 0, 0}
#define GOLD(roughness) {{1.0f, 0.62f, 0.2f}, METAL, 1, roughness, 0}
#define COPPER(roughness) {{0.95f, 0.48f, 0.3f}, METAL, 1, roughness, 0}
#define SILVER(roughness) {{0.88f, 0.9f, 0.92f}, METAL, 1, roughness, 0}

constant Scene scenes[] = {
    // sunset
    {0, {1.7f, 0.62f, 0.17f}, {0.13f, 0.2f, 0.4f}, {19, 14, 8.5f},
     {POLISH(0.75f, 0.72f, 0.66f), POLISH(0.03f, 0.05f, 0.07f)},
     {{0.1f, 0.6f, 1.0f, CLEAR(0.99f, 1, 1)},
      {-2.1f, -1.0f, 1.25f, GOLD(0.04f)},
      {2.3f, -0.7f, 1.0f, GLAZE(0.7f, 0.03f, 0.02f)},
      {-1.6f, 1.8f, 0.45f, GLAZE(0.01f, 0.3f, 0.36f)},
      {1.7f, 1.9f, 0.42f, SILVER(0)},
      {0.5f, -2.6f, 0.8f, GLAZE(0.85f, 0.82f, 0.75f)},
      {3.1f, 1.2f, 0.35f, CLEAR(0.45f, 0.75f, 1)}}},
    // room
    {1, {0}, {0}, {17, 15.5f, 13},
     {CHALK(0.75f, 0.73f, 0.7f), CHALK(0.25f, 0.24f, 0.23f),
      CHALK(0.75f, 0.08f, 0.05f), CHALK(0.05f, 0.4f, 0.5f), CHALK(0.73f, 0.73f, 0.73f)},
     {{-1.9f, -1.0f, 1.2f, SILVER(0)},
      {1.6f, 0.7f, 1.1f, CLEAR(1, 1, 1)},
      {-0.7f, 1.9f, 0.5f, GLAZE(0.9f, 0.55f, 0.05f)}}},
    // night
    {0, {0.07f, 0.06f, 0.2f}, {0.008f, 0.012f, 0.04f}, {1.6f, 2.4f, 4.5f},
     {POLISH(0.5f, 0.5f, 0.5f), POLISH(0.12f, 0.12f, 0.14f)},
     {{0.0f, -0.6f, 1.3f, SILVER(0.01f)},
      {-2.4f, 0.3f, 0.8f, LANTERN(0.9f, 0.27f, 0.04f, 5)},
      {2.5f, -0.2f, 0.8f, LANTERN(0.04f, 0.5f, 0.9f, 4)},
      {1.2f, 1.7f, 0.7f, CLEAR(1, 1, 1)},
      {-0.6f, 1.8f, 0.4f, LANTERN(0.9f, 0.06f, 0.3f, 4)},
      {-2.4f, -2.4f, 0.9f, GLAZE(0.8f, 0.8f, 0.8f)},
      {3.0f, 1.7f, 0.4f, COPPER(0.1f)}}},
    // studio
    {0, {0.3f, 0.33f, 0.38f}, {0.24f, 0.28f, 0.36f}, {14, 13.3f, 12.5f},
     {CHALK(0.85f, 0.85f, 0.85f), CHALK(0.7f, 0.7f, 0.7f)},
     {{-1.2f, -1.4f, 1.3f, CLEAR(1, 0.35f, 0.3f)},
      {1.4f, -1.3f, 1.05f, CLEAR(1, 0.8f, 0.25f)},
      {2.6f, 0.5f, 0.85f, CLEAR(0.35f, 0.9f, 0.55f)},
      {1.4f, 1.8f, 0.68f, CLEAR(0.25f, 0.65f, 1)},
      {0.0f, 2.1f, 0.54f, CLEAR(0.65f, 0.4f, 1)},
      {-1.1f, 1.7f, 0.42f, SILVER(0.15f)},
      {-2.9f, 0.6f, 0.7f, GLAZE(0.015f, 0.015f, 0.02f)}}},
};
