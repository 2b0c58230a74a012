// The ripple tank's stages share these definitions. The unit of length is the picture's height, positions are
// measured from its centre, and y points down.
#pragma once

// A Tank describes the layout of the state, which has two planes. The upper one holds the water's height, and the
// lower one holds its rate of change. The visible part is surrounded by a beach that absorbs the waves. The beach's
// width is an eighth of the visible height.
typedef struct {
    int width, height;  // This is the size of one plane, in cells.
    int beach, rows;    // These are the beach's width and the visible height, in cells.
} Tank;

Tank tank_of(int width, int height) {
    const Tank tank = {width, height, height / 10, height - height / 10 * 2};
    return tank;
}

float tank_x(Tank tank, int x) { return (x + 0.5f - 0.5f * tank.width) * (1.0f / tank.rows); }
float tank_y(Tank tank, int y) { return (y + 0.5f - 0.5f * tank.height) * (1.0f / tank.rows); }
float tank_aspect(Tank tank) { return (float)(tank.width - 2 * tank.beach) / tank.rows; }

// Returns the seconds that one run of `ripple` simulates. The chain runs it ceil(fineness / 150) times in a step.
float tick_of(float dt, int fineness) { return dt / ((fineness + 149) / 150); }
