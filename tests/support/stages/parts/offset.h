#define OFFSET 0.0f
