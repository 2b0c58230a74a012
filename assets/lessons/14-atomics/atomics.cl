//@ format = 1

// A histogram: how many pixels have each of 256 tones.
// Every output starts as zeros.

int bin_of(float v) {
    return clamp(convert_int_sat(256.0f * v), 0, 255);
}

// With `careless` it is wrong on purpose: it has a data
// race.
//@ direct.work_size = ["input_width * input_height", 1]
kernel void direct(global const float* in,
    int in_width, int in_height, global uint* bins,
    int careless  // = off Add one without an atomic
) {
    const int p = get_global_id(0);
    if (p >= in_width * in_height) return;
    const int bin = bin_of(in[p]);
    if (careless)
        bins[bin] = bins[bin] + 1;
    else
        atomic_inc(&bins[bin]);
}

// A group of 256 counts into bins of its own. Each
// work-item takes the pixels from `first` to before `end`,
// `step` apart, and looks after one bin.
void count(global const float* in, global uint* bins,
    local uint* own, int first, int end, int step
) {
    const int i = get_local_id(0);
    own[i] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);

    for (int p = first; p < end; p += step)
        atomic_inc(&own[bin_of(in[p])]);
    barrier(CLK_LOCAL_MEM_FENCE);

    if (own[i] > 0) atomic_add(&bins[i], own[i]);
}

//@ singles.group_size = [256, 1]
//@ singles.work_size = ["input_width * input_height", 1]
kernel void singles(global const float* in,
    int in_width, int in_height, global uint* bins
) {
    local uint own[256];
    const int n = in_width * in_height;
    const int p = get_global_id(0);
    count(in, bins, own, p, min(p + 1, n), 1);
}

//@ runs.group_size = [256, 1]
kernel void runs(global const float* in,
    int in_width, int in_height, global uint* bins
) {
    local uint own[256];
    const int n = in_width * in_height;
    const int p = 16 * get_global_id(0);
    count(in, bins, own, p, min(p + 16, n), 1);
}

//@ strides.group_size = [256, 1]
kernel void strides(global const float* in,
    int in_width, int in_height, global uint* bins
) {
    local uint own[256];
    const int n = in_width * in_height;
    const int p = get_global_id(0);
    count(in, bins, own, p, n, get_global_size(0));
}

// Each tone has a colour, in the picture and in its bar.
float3 colour_of(int bin) {
    const float t = bin / 255.0f;
    return (float3)(0.1f + 0.9f * t * (2.0f - t),
                    0.15f + 0.8f * t * t,
                    0.45f + t * (1.3f * t - 1.0f));
}

// The picture, with the bars over its lowest third. A
// bar's height is the root of its count, so that small
// counts show. Its top is soft, so that rounding cannot
// flip a pixel.
//@ chart.clear = false
kernel void chart(global const float* in,
    global const uint* bins, int bins_width,
    global float4* out, int width, int height
) {
    const int x = get_global_id(0), y = get_global_id(1);
    float3 c = colour_of(bin_of(in[y * width + x]));
    const float level = 3.0f * (height - y - 0.5f) / height;
    if (3 * y >= 2 * height) {
        const int bin = x * 256 / width;
        const float area = width * height;
        const float over =
            6.5f * sqrt(bins[bin] / area) - level;
        c = mix(0.15f * c, 0.2f + 0.8f * colour_of(bin),
                clamp(100.0f * over, 0.0f, 1.0f));
    }
    out[y * width + x] = (float4)(c, 1.0f);
}
