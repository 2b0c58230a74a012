// These kernels find the pressure by solving Poisson's equation. Between walls, the eigenvectors of the grid's
// Laplacian are cosines, so a cosine transform solves it exactly. That takes four launches, where an iterative
// solver would take hundreds. Turn 0 transforms down the columns, turn 1 transforms along the rows and divides by
// the eigenvalues, and turns 2 and 3 transform back.
//
// Each turn is a matrix product that also transposes, so that the next turn can run the same code on the other
// axis:
//
//     out[row][k] = sum over n of in[n][row] * cos(phase(k) + n * step(k))
//
// The cosines are never stored. They come from rotating a unit vector, and several rows share each rotation.

//@ format = 1
//@ about = "Solves Poisson's equation in a box exactly, in four turns of a cosine transform"
//@ work_size = ["64 * ceil(width / 16) * ceil(height / 16)", 1]
//@ group_size = [64, 1]
//@ clear = false
//@ slices = true
//@ on_cpu = "solve_cpu"
//@ solve_cpu.work_size = ["ceil(width / 16) * ceil(height / 16)", 1]
//@ solve_cpu.group_size = [1, 1]

#define TILE 16

typedef struct {
    int terms, rows;  // `in` has `terms` lines of `rows` numbers, and `out` has the transposed shape.
    int k, row;       // This is the tile's corner in `out`.
} Tile;

// The last tile in each direction overlaps the one before it. Both write the same values where they overlap.
static inline Tile tile_of(int index, int width, int height, int turn) {
    const int terms = turn % 2 ? width : height, rows = turn % 2 ? height : width;
    const int across = (terms + TILE - 1) / TILE;
    const Tile tile = {terms, rows, min(index % across * TILE, terms - TILE), min(index / across * TILE, rows - TILE)};
    return tile;
}

// Both kernels are built from the macros BEGIN, ADD_TERM and STORE. These work on `ROWS` rows at once. `Real` is
// float for one value of k, or float16 for sixteen.
#define BEGIN(Real, ROWS)                                                                            \
    const Real step = (turn < 2 ? k : k + 0.5f) / tile.terms, phase = turn < 2 ? 0.5f * step : 0.0f; \
    const Real step_cos = cospi(step), step_sin = sinpi(step);                                       \
    Real c = cospi(phase), s = sinpi(phase), sums[ROWS];                                             \
    const Real eigenvalue = -4.0f * s * s, weight = k > 0.0f ? (Real)2.0f : (Real)1.0f;              \
    _Pragma("unroll") for (int r = 0; r < ROWS; ++r) sums[r] = 0.0f;

#define ADD_TERM(Real, ROWS, line)                                           \
    _Pragma("unroll") for (int r = 0; r < ROWS; ++r) sums[r] += line[r] * c; \
    const Real turned = c * step_cos - s * step_sin;                         \
    s = s * step_cos + c * step_sin;                                         \
    c = turned;

// In turn 1, each sum is divided by its eigenvalue and scaled for the inverse transform. The mean has an eigenvalue
// of 0, so it is dropped.
#define STORE(Real, ROWS, Stored)                                                                     \
    _Pragma("unroll") for (int r = 0; r < ROWS; ++r) {                                                \
        const int row = tile.row + r;                                                                 \
        if (turn == 1) {                                                                              \
            const float sine = sinpi(0.5f * row / tile.rows);                                         \
            const Real both = eigenvalue - 4.0f * sine * sine;                                        \
            sums[r] *= both < 0.0f ? weight * ((row ? 2.0f : 1.0f) / (width * height)) / both : 0.0f; \
        }                                                                                             \
        *(global Stored*)(out + row * tile.terms + tile.k) = sums[r];                                 \
    }

// On a CPU, one work-item holds a whole tile in sixteen vector registers. The vectors need not be aligned.
typedef float16 Lanes __attribute__((aligned(4)));

kernel void solve_cpu(global const float* restrict in, global float* restrict out, int width, int height, int turn) {
    const Tile tile = tile_of(get_global_id(0), width, height, turn);
    const float16 k = tile.k + (float16)(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15);
    BEGIN(float16, TILE)
    for (int n = 0; n < tile.terms; ++n) {
        global const float* line = in + n * tile.rows + tile.row;
        ADD_TERM(float16, TILE, line)
    }
    STORE(float16, TILE, Lanes)
}

#define GROUP 64  // A work-group has this many work-items. It must match `group_size`.
#define SHARE 4   // Each work-item computes this many rows.
#define LINES 32  // Local memory holds this many lines of `in` at a time.

// On a GPU, a work-group computes one tile. It copies each input number to local memory once, and sixteen
// work-items then use it.
kernel void solve(global const float* restrict in, global float* restrict out, int width, int height,
                  int turn  // = @turn
) {
    local float lines[LINES][TILE] __attribute__((aligned(16)));
    const int column = get_local_id(0) % TILE, part = get_local_id(0) / TILE;
    Tile tile = tile_of(get_global_id(0) / GROUP, width, height, turn);
    global const float* numbers = in + tile.row + column;
    tile.k += column;
    tile.row += SHARE * part;
    const float k = tile.k;
    BEGIN(float, SHARE)
    for (int first = 0; first < tile.terms; first += LINES) {
        const int count = min(LINES, tile.terms - first);
        for (int n = part; n < count; n += GROUP / TILE) lines[n][column] = numbers[(first + n) * tile.rows];
        barrier(CLK_LOCAL_MEM_FENCE);
        for (int n = 0; n < count; ++n) {
            local const float* line = lines[n] + SHARE * part;
            ADD_TERM(float, SHARE, line)
        }
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    STORE(float, SHARE, float)
}
