// Every random stage starts with these definitions.
#define TIDY(v) (floor(clamp(v, -63.0f, 63.0f) * 16.0f) * 0.0625f)
#define WRAP(v) ((v) % 1000)
#define PART(v, components) ((v).components)
#define APPLY(a, operation, b) ((a) operation (b))
#define WHEN(condition, action) do { if (condition) { action } } while (0)
#define REPEAT(counter, count) for (int counter = 0; counter < (count); ++counter)
#define JOINED(a, b) a##b
#define NOTE(value) (sum = sum * 31u + (uint)(value))

typedef struct {
    int count;
    float3 colour;
    float weights[4];
} Item;

constant float LEVELS[8] = {0.25f, -1.5f, 3.0f, 0.75f, -8.0f, 2.25f, 0.0f, 5.5f};
constant int STEPS[8] = {3, -1, 4, 1, -5, 9, 2, -6};
constant Item ITEMS[2] = {{3, (float3)(0.5f, 1.0f, -2.0f), {1.0f, 2.0f}}, {-4, (float3)(7.0f), {0.25f, 0.0f, 3.0f, 9.0f}}};
constant char DIGITS[] = "907";
enum { FOUR = 4, FIVE };

typedef union {
    float real;
    int whole;
    uint bits[1];
} Word;

typedef struct {
    Image from;
    int x, y;
} Tap;

float tapped(const Tap* tap) { return colour_at(tap->from, tap->x, tap->y).y; }

int halved(int n, int* rest) {
    if (rest) *rest = n % 2;
    return n / 2;
}
