// These stages simulate the Gray-Scott reaction. A food U is fed in. A catalyst V turns it into more V, and is
// itself removed:
//
//     dU/dt = 0.3 laplacian(U)  - U V^2 + feed (1 - U)
//     dV/dt = 0.15 laplacian(V) + U V^2 - (feed + kill) V
//
// The state has two planes. The upper one holds the missing food, 1 - U, and the lower one holds V. Both are 0 in
// an empty dish. Separate planes let a CPU process sixteen cells at once without shuffling.

//@ format = 1
//@ about = "The Gray-Scott reaction"
#include <random.h>

#define TRACE 1e-9f  // Neither plane falls below this value, because denormals are slow.

// Adds a seed, which is a disc that holds some catalyst and has lost half of its food.
float sown(float amount, bool is_food, float dx, float dy, float radius) {
    return dx * dx + dy * dy < radius * radius ? (is_food ? 0.5f : 0.25f) : amount;
}

// Creates the first state. Each square of 32 by 32 cells gets at most one seed, at a random position.
stage float seeds(int x, int y, int height,
                  int rows,       // = 270 [90, 1440] Cells down the dish. More make the pattern finer
                  float density,  // = 0.4 [0, 1] Of seeds at the start
                  int seed        // = 1 [0, 1000] Picks their places
) {
    const int row = y % (height / 2);
    const uint bits = random_bits(seed, row / 32, x / 32), more = scrambled(bits);
    const float dx = x % 32 - 6 - 20.0f * uniform(more), dy = row % 32 - 6 - 20.0f * uniform(scrambled(more));
    return uniform(bits) < density ? sown(0.0f, y == row, dx, dy, 5.5f) : 0.0f;
}

#define PERIOD 36000  // Each tide makes a whole number of turns in this many steps.

float turns(uint step, int count) {
    return (float)(step % PERIOD * count % PERIOD) / PERIOD;
}

// Computes how fast each plane decays: the upper at the rate `feed`, and the lower at feed + kill. With constant
// rates, most patterns would fill the dish and stop changing. So slow waves in the kill rate, called tides, cross
// the dish, and the pattern keeps dissolving and growing back.
stage float rates(Image dish, int x, int y, int width, int height, uint frame,
                  float feed,    // = 0.046 [0.005, 0.09] How fast food arrives
                  float kill,    // = 0.064 [0.03, 0.07] How fast the catalyst goes
                  float tide,    // = 0.0044 [0, 0.01] How far the kill rate swings
                  float spread   // = 0 [0, 0.03] How far the feed rate rises to the right, and falls to the left
) {
    const int rows = height / 2;
    const float px = (x - 0.5f * width) * (1.0f / rows), py = (float)(y % rows) / rows;
    const float bent_x = px + 0.17f * sine(0.8f * py + turns(frame, 7));
    const float bent_y = py + 0.17f * sine(0.6f * px - turns(frame, 5));
    const float swing =
        0.5f * (sine(0.7f * bent_x + turns(frame, 23)) + sine(0.9f * bent_y - 0.3f * bent_x + turns(frame, 17)));
    const float wanted = feed + spread * (2.0f * x / width - 1.0f), local_feed = wanted > 0.005f ? wanted : 0.005f;
    // Patterns form near the curve kill = sqrt(feed) / 2 - feed. Where the feed rate varies, the kill rate follows
    // that curve.
    const float follow = 0.5f * (sqrt(local_feed) - sqrt(feed)) - (local_feed - feed);
    return y < rows ? local_feed : local_feed + kill + follow + tide * swing;
}

// The left button adds seeds, and the right button erases. Random seeds also land now and then, so that the dish
// never stays empty.
stage float sow(Image dish, int x, int y, int width, int height, uint frame,
                int strays,      // = 30 [0, 600] Seeds that land in a minute
                float2 pointer,  // = @pointer
                int button       // = @button
) {
    const int rows = height / 2, row = y < rows ? y : y - rows;
    const uint bits = random_bits(0, frame, 0), more = scrambled(bits);
    const float stray = uniform(bits) * 3600.0f < strays ? 5.5f : 0.0f;
    const float stray_x = width * uniform(more), stray_y = rows * uniform(scrambled(more));
    float amount = sown(value_at(dish, x, y), y < rows, x - stray_x, row - stray_y, stray);
    const float dx = x + 0.5f - pointer.x * width, dy = row + 0.5f - pointer.y * rows;
    amount = sown(amount, y < rows, dx, dy, button == 1 ? 5.5f : 0.0f);
    return button == 2 && dx * dx + dy * dy < 0.01f * rows * rows ? 0.0f : amount;
}

// Advances the reaction by one unit of time, with Euler's method. The nine-point Laplacian treats all directions
// alike, and nothing flows through the edge of the dish.
stage float react(Image dish, Image decay, int x, int y, int height,
                  int pace  // = 12 [1, 64] Units of time in a step
) {
    const int rows = height / 2, top = y < rows ? 0 : rows, row = y - top;
    const int above = max(y - 1, top), below = min(y + 1, top + rows - 1);
    const float sides = value_at(dish, x - 1, y) + value_at(dish, x + 1, y) +
                        value_at(dish, x, above) + value_at(dish, x, below);
    const float corners = value_at(dish, x - 1, above) + value_at(dish, x + 1, above) +
                          value_at(dish, x - 1, below) + value_at(dish, x + 1, below);
    const float own = value_at(dish, x, y), laplacian = (4.0f * sides + corners - 20.0f * own) * (1.0f / 6);
    const float u = 1.0f - value_at(dish, x, row), v = value_at(dish, x, row + rows);
    const float next = own + (y < rows ? 0.3f : 0.15f) * laplacian + u * v * v - value_at(decay, x, y) * own;
    return next > TRACE ? (next < 1.0f ? next : 1.0f) : TRACE;
}
