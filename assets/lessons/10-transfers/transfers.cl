//@ format = 1

// Raises the contrast in small steps. More steps are more
// work, for nearly the same picture.

float4 nudge(float4 v, int steps) {
    const float rate = 2.0f / steps;
    return v + rate * v * (1.0f - v) * (2.0f * v - 1.0f);
}

//@ all_steps.clear = false
kernel void all_steps(global const float4* in,
    global float4* out, int width,
    int steps  // = 4 [1, 256] The work for each pixel
) {
    const int x = get_global_id(0), y = get_global_id(1);
    float4 v = in[y * width + x];
    for (int i = 0; i < steps; ++i) v = nudge(v, steps);
    out[y * width + x] = v;
}

// The chain launches this `steps` times.
//@ one_step.clear = false
kernel void one_step(global const float4* in,
    global float4* out, int width,
    int steps  // = 4 [1, 256]
) {
    const int x = get_global_id(0), y = get_global_id(1);
    out[y * width + x] = nudge(in[y * width + x], steps);
}
