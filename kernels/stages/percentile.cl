// This stage finds a percentile by radix selection. The percentile lies between two neighbours in the sorted
// values. Each turn counts the next byte of the values that could still be those two, and so learns one more byte
// of each. After four turns both are known exactly, and nothing has been sorted.
//
//   in -> keys ----------v
//   in -> start -> ( strips -> found ) × 4 -> percentile

//@ format = 1
//@ about = "The value below which a percentage of the values lie, as one pixel"
//@ start.size = [4, 2]
//@ strips.size = [512, 16]
//@ strips.work_size = [64, "ceil(keys_width * keys_height / 4096)"]
//@ strips.group_size = [64, 1]
//@ strips.buffers = { tally = 512 }
//@ strips.slices = true
//@ strips.on_cpu = "strips_cpu"
//@ strips_cpu = { work_size = [1, "height"], group_size = [1, 1] }
//@ found = { work_size = [1, 2], group_size = [1, 1], repeat = 4 }
//@ size = [1, 1]
//@ units = "input"
//@ split = "data"
#include <counting.h>

// The search has a row for the lower neighbour and a row for the upper one. These are its columns.
#define KNOWN 0     // the bytes of the key that are known, with zeros for the others
#define BYTES 1     // how many bytes are known
#define RANK 2      // the neighbour's place among the keys that start with those bytes
#define FRACTION 3  // how far the percentile is from the lower neighbour to the upper, out of WHOLE
#define COLUMNS 4

// A hundred per cent has this many parts. A float holds no more digits, and 99.9 is a whole number of them.
#define WHOLE 10000000
#define SIGN 0x80000000u
#define MISSING 0xffffffffu

// Turns each value into an integer that sorts in the same order.
stage uint keys(Image in, int x, int y) {
    const float value = value_at(in, x, y);
    const uint bits = as_uint(value);
    return value != value ? MISSING : bits >= SIGN ? ~bits : bits | SIGN;
}

float value_of(uint key) {
    return as_float(key >= SIGN ? key ^ SIGN : ~key);
}

stage uint start(Image keys) {
    return 0;
}

// Returns a key's bin: its next byte if it starts as the lower neighbour does, 256 more if it starts only as the
// upper one does, and otherwise -1.
int bin_of(uint key, uint lower, uint upper, uint bytes) {
    const uint known = key & ~(MISSING >> 8 * bytes), next = key >> (24 - 8 * bytes) & 255;
    return key == MISSING ? -1 : known == lower ? (int)next : known == upper ? 256 + (int)next : -1;
}

kernel void strips(global const uint* keys, int keys_width, int keys_height, global const uint* start,
                   int start_width, global uint* out, int height, local uint* tally) {
    const int chunk = get_global_id(1), end = min((chunk + 1) * CHUNK, keys_width * keys_height);
    const uint lower = start[KNOWN], upper = start[COLUMNS + KNOWN], bytes = start[BYTES];
    global uint* counts = out + chunk % height * 512;
    begin_tally(tally, 512);
    for (int i = chunk * CHUNK + get_local_id(0); i < end; i += GROUP) {
        const int bin = bin_of(keys[i], lower, upper, bytes);
        if (bin >= 0) add_to_tally(tally, counts, bin);
    }
    end_tally(tally, counts, 512);
}

// After the first turns, few keys have a bin. So each run of keys is first tested in a loop that can be vectorised.
kernel void strips_cpu(global const uint* keys, int keys_width, int keys_height, global const uint* start,
                       int start_width, global uint* out, int height, local uint* tally) {
    const int strip = get_global_id(1), pixels = keys_width * keys_height, end = strip_start(strip + 1, height, pixels);
    const uint lower = start[KNOWN], upper = start[COLUMNS + KNOWN], bytes = start[BYTES];
    // A key without a bin is counted in an extra one, as a branch here would often be mispredicted. Neighbours are
    // counted apart, because they tend to share a bin, and one addition would have to wait for the other.
    uint counts[4][513] = {{0}};
    for (int first = strip_start(strip, height, pixels); first < end; first += 64) {
        const int length = min(64, end - first);
        int bins[64], most = -1;
        for (int i = 0; i < length; ++i) {
            bins[i] = bin_of(keys[first + i], lower, upper, bytes);
            most = bins[i] > most ? bins[i] : most;
        }
        for (int i = 0; i < length && most >= 0; ++i) ++counts[i & 3][bins[i] + 1];
    }
    for (int i = 1; i <= 512; ++i) out[strip * 512 + i - 1] = counts[0][i] + counts[1][i] + counts[2][i] + counts[3][i];
}

uint count_of(global const uint* strips, int rows, int bin) {
    uint count = 0;
    for (int y = 0; y < rows; ++y) count += strips[y * 512 + bin];
    return count;
}

// Learns the next byte of one neighbour. With no values, every byte becomes 255, which is the key of a NaN.
kernel void found(global const uint* start, global const uint* strips, int strips_width, int strips_height,
                  global uint* out,
                  float percent  // = 50 [0, 100] 0 gives the least value, 50 the median and 100 the greatest
) {
    const int side = get_global_id(1);
    global const uint* search = start + side * COLUMNS;
    uint rank = search[RANK], fraction = search[FRACTION];
    if (search[BYTES] == 0) {
        uint all = 0;
        for (int bin = 0; bin < 256; ++bin) all += count_of(strips, strips_height, bin);
        const ulong parts = ((ulong)(percent * 0x1p32f) * (WHOLE / 100) + SIGN) >> 32;
        const ulong place = (max(all, 1u) - 1) * parts;
        fraction = place % WHOLE;
        rank = place / WHOLE + (side == 1 && fraction > 0);
    }
    const int first_bin = search[KNOWN] == start[KNOWN] ? 0 : 256;
    uint next = 0;
    for (; next < 255; ++next) {
        const uint count = count_of(strips, strips_height, first_bin + next);
        if (rank < count) break;
        rank -= count;
    }
    out[side * COLUMNS + KNOWN] = search[KNOWN] | next << (24 - 8 * search[BYTES]);
    out[side * COLUMNS + BYTES] = search[BYTES] + 1;
    out[side * COLUMNS + RANK] = rank;
    out[side * COLUMNS + FRACTION] = fraction;
}

// Interpolates from the nearer neighbour. The weighted sum is for neighbours whose difference is infinite.
stage float percentile(Image found) {
    const float lower = value_of(uint_at(found, KNOWN, 0)), upper = value_of(uint_at(found, KNOWN, 1));
    const uint fraction = uint_at(found, FRACTION, 0);
    const float share = (float)fraction / WHOLE, rest = (float)(WHOLE - fraction) / WHOLE, gap = upper - lower;
    if (lower == upper) return lower;
    if (!(gap < INFINITY)) return rest * lower + share * upper;
    return share < 0.5f ? lower + gap * share : upper - gap * rest;
}
