//@ format = 1

// Stretches the left half of a row to the whole width.
float value_of(global const float* row, int x, int width) {
    const int left = x / 2;
    const int right = min(left + 1, width - 1);
    return mix(row[left], row[right], 0.5f * (x % 2));
}

float4 colour_of(float v) {
    return (float4)(v, v * v, 1.0f - v, 1.0f);
}

kernel void everything(global const float* in,
    global float4* out, int width
) {
    const int x = get_global_id(0), y = get_global_id(1);
    const int next = min(x + 1, width - 1);

    // Interpolate.
    const float a = value_of(in + y * width, x, width);
    const float b = value_of(in + y * width, next, width);

    // Colour.
    const float4 mine = colour_of(a), theirs = colour_of(b);

    // Average.
    out[y * width + x] = 0.5f * (mine + theirs);
}
