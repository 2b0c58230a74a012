// These helpers count pixels into bins, for plain kernels whose output has several rows of counts. The true counts
// are the sums of those rows.
#pragma once

// On a GPU, a work-group of GROUP work-items counts CHUNK pixels. It keeps the first TALLIED bins in local memory.
#define GROUP 64
#define CHUNK 4096
#define TALLIED 4096

void begin_tally(local uint* tally, int bins) {
    for (int i = get_local_id(0); i < min(bins, TALLIED); i += GROUP) tally[i] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
}

void add_to_tally(local uint* tally, global uint* counts, int bin) {
    if (bin < TALLIED) atomic_inc(tally + bin);
    else atomic_inc(counts + bin);
}

void end_tally(local uint* tally, global uint* counts, int bins) {
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int i = get_local_id(0); i < min(bins, TALLIED); i += GROUP)
        if (tally[i] != 0) atomic_add(counts + i, tally[i]);
}

// On a CPU, each row of counts belongs to one work-item, which needs no atomics. This returns a row's first pixel.
int strip_start(int strip, int strips, int pixels) {
    return (long)pixels * strip / strips;
}
