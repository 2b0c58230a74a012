//@ format = 1
//@ about = "Solves Poisson's equation in a box exactly, in four turns of a cosine transform"
//@ work_size = ["64 * ceil(width / 16) * ceil(height / 16)", 1]
//@ group_size = [64, 1]
//@ clear = false
//@ slices = true
//@ on_cpu = "solve_cpu"
//@ solve_cpu.work_size = ["ceil(width / 16) * ceil(height / 16)", 1]
//@ solve_cpu.group_size = [1, 1]

// Cosines are the eigenvectors of the grid's Laplacian between walls. So: transform down (turn 0) and across
// (1), divide by the eigenvalues, and transform back (2, 3). Iterating would take hundreds of launches.
//
// Each turn is a product of matrices that also transposes, so that the next can treat the other axis alike:
//     out[row][k] = sum over n of in[n][row] * cos(phase(k) + n * step(k))
// The cosines are never stored. They come from rotating a unit vector, once for several rows of sums.
#define TILE 16

typedef struct {
    int terms, rows;  // `in` has `terms` lines of `rows` numbers, and `out` the reverse
    int k, row;       // the corner of this tile
} Tile;

// The last tile each way overlaps the one before, and writes the same values there.
static inline Tile tile_of(int index, int width, int height, int turn) {
    const int terms = turn % 2 ? width : height, rows = turn % 2 ? height : width;
    const int across = (terms + TILE - 1) / TILE;
    const Tile tile = {terms, rows, min(index % across * TILE, terms - TILE), min(index / across * TILE, rows - TILE)};
    return tile;
}

// The three parts of both kernels, for `ROWS` rows of a `Real` that holds one k or sixteen.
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

// After turn 1, each sum is divided by its eigenvalue and weighted for the way back. The mean, whose
// eigenvalue is 0, is dropped.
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

// A CPU takes a whole tile in sixteen registers. The vectors may lie at any address.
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

#define GROUP 64  // work-items, as in `group_size`
#define SHARE 4   // rows, for each of them
#define LINES 32  // of `in` that are in local memory at a time

// On a GPU a work-group has a tile. It copies each number to local memory once, for the sixteen work-items
// that multiply by it.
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
