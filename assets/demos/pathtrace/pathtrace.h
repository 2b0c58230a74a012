// This header describes the scene table, which `arrange` writes and `trace` reads. The table has a column for each
// of 16 objects. The floor is the plane y = 0. Spheres must not overlap each other, the floor or the walls.
#pragma once

#define THINGS 16

// These are the columns. In a scene without walls, a ray that hits nothing counts as hitting OTHER_WALLS, and gets
// the colour of the sky.
enum { LIGHT_TILE, DARK_TILE, LEFT_WALL, RIGHT_WALL, OTHER_WALLS, LAMP, FIRST_BALL };

// These are the rows. A colour or a position takes three. Each surface has a clear coat, which reflects the
// fraction of light that Fresnel's law gives, times COAT. Under the coat, the surface emits GLOW. It multiplies the
// remaining light by COLOUR, and scatters it according to its KIND.
enum { CENTRE = 0, RADIUS = 3, COLOUR, GLOW = COLOUR + 3, KIND = GLOW + 3, COAT, ROUGHNESS, THING_ROWS };
enum { MATTE, METAL, GLASS };

// Three more rows hold single numbers, at the indices below. The first of these rows describes the world.
enum { LAST_BALL = THING_ROWS * THINGS, WALLS, HORIZON, ZENITH = HORIZON + 3, BOUNCES = ZENITH + 3, CEILING };
// The second row describes the camera.
enum { EYE = (THING_ROWS + 1) * THINGS, AHEAD = EYE + 3, RIGHT = AHEAD + 3, UP = RIGHT + 3, LENS = UP + 3, PIXELS };
// The third row holds the state that is carried from one step to the next.
enum { AGE = (THING_ROWS + 2) * THINGS, KEEP, SHOT, TIMER, YAW, PITCH, DISTANCE, LAMP_YAW, LAMP_PITCH };
#define SCENE_FLOATS ((THING_ROWS + 3) * THINGS)

// In a scene with walls, these are the coordinates of the side walls, the ceiling, the back and the front.
#define ROOM_SIDE 4.5f
#define ROOM_TOP 5.0f
#define ROOM_BACK -3.5f
#define ROOM_FRONT 10.0f
