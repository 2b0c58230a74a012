// Goes before every kernel, to keep it off what Oclgrind 21.10 gets wrong.

// Inlining leaves intrinsics that it does not know.
#define always_inline

// For a vector of integers and a scalar bound, it reads past the scalar.
#define LIKE(vector, value) ((__typeof__(+(vector)))(value))
#define min(a, b) min(a, LIKE(a, b))
#define max(a, b) max(a, LIKE(a, b))
#define clamp(a, low, high) clamp(a, LIKE(a, low), LIKE(a, high))
