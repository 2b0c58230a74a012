//@ format = 1

// A few samples become a row of coloured cells.

// The straight line between the two samples nearest to
// cell i of n.
float value_of(global const float* samples, int count,
               int i, int n) {
    const float place = (i + 0.5f) / n * (count - 1);
    const int left = (int)place;
    const int right = min(left + 1, count - 1);
    return mix(samples[left], samples[right], place - left);
}

// Blue at -1, through rose, to gold at 1.
float4 colour_of(float v) {
    const float t = clamp(0.5f + 0.7f * v, 0.0f, 1.0f);
    return (float4)(0.1f + 0.9f * t * (2.0f - t),
                    0.3f + t * (1.3f * t - 0.7f),
                    0.9f - 0.7f * t, 1.0f);
}

//@ interpolate.clear = false
//@ interpolate.work_size = ["width", 1]
kernel void interpolate(global const float* in,
    int in_width, global float* out, int width
) {
    const int i = get_global_id(0);
    out[i] = value_of(in, in_width, i, width);
}

//@ colour.clear = false
//@ colour.work_size = ["width", 1]
kernel void colour(global const float* in,
    global float4* out
) {
    const int i = get_global_id(0);
    out[i] = colour_of(in[i]);
}

//@ average.clear = false
//@ average.work_size = ["width", 1]
kernel void average(global const float4* in,
    global float4* out, int width
) {
    const int i = get_global_id(0);
    const int next = min(i + 1, width - 1);
    out[i] = 0.5f * (in[i] + in[next]);
}

// All three. With `hasty` it is wrong on purpose: it has
// a data race. `board` starts each frame as zeros.
//@ together.work_size = ["width", 1]
//@ together.buffers = { board = "width" }
kernel void together(global const float* in, int in_width,
    global float4* out, global float4* board, int width,
    int hasty  // = off Read the neighbour's colour early
) {
    const int i = get_global_id(0), n = width;
    const int next = min(i + 1, n - 1);
    float4 mine, theirs;
    mine = colour_of(value_of(in, in_width, i, n));
    if (hasty) {
        board[i] = mine;
        theirs = board[next];  // written yet?
    } else {
        theirs = colour_of(value_of(in, in_width, next, n));
    }
    out[i] = 0.5f * (mine + theirs);
}
