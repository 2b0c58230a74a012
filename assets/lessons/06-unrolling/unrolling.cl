//@ format = 1

// Colours like oil on water, from Chebyshev's polynomials
// of the brightness. Each comes from the two before.

#define TERMS 24

// `a` and `b` are two terms in a row. This moves them on.
void advance(float t, float* a, float* b) {
    const float next = 2.0f * t * *b - *a;
    *a = *b;
    *b = next;
}

int pixel_index(int width) {
    return get_global_id(1) * width + get_global_id(0);
}

// From -1 to 1, where the polynomials stay small.
float centred(float v) {
    return v > 1.0f ? 1.0f : v > 0.0f ? 2 * v - 1 : -1.0f;
}

float4 sheen(float t, float a, float b) {
    const float light = 0.6f + 0.35f * t;
    return (float4)(light * (0.55f + 0.45f * b),
                    light * (0.55f + 0.45f * a),
                    light * (0.7f - 0.3f * b), 1.0f);
}

//@ argument.clear = false
kernel void argument(global const float* in,
    global float4* out, int width,
    int terms  // = 24 [0, 64] The constant variants keep 24
) {
    const int p = pixel_index(width);
    const float t = centred(in[p]);
    float a = 1.0f, b = t;
    for (int i = 0; i < terms; ++i) advance(t, &a, &b);
    out[p] = sheen(t, a, b);
}

//@ rolled.clear = false
kernel void rolled(global const float* in,
    global float4* out, int width
) {
    const int p = pixel_index(width);
    const float t = centred(in[p]);
    float a = 1.0f, b = t;
    #pragma unroll 1
    for (int i = 0; i < TERMS; ++i) advance(t, &a, &b);
    out[p] = sheen(t, a, b);
}

//@ known.clear = false
kernel void known(global const float* in,
    global float4* out, int width
) {
    const int p = pixel_index(width);
    const float t = centred(in[p]);
    float a = 1.0f, b = t;
    for (int i = 0; i < TERMS; ++i) advance(t, &a, &b);
    out[p] = sheen(t, a, b);
}

//@ unrolled.clear = false
kernel void unrolled(global const float* in,
    global float4* out, int width
) {
    const int p = pixel_index(width);
    const float t = centred(in[p]);
    float a = 1.0f, b = t;
    #pragma unroll
    for (int i = 0; i < TERMS; ++i) advance(t, &a, &b);
    out[p] = sheen(t, a, b);
}

//@ fours.clear = false
kernel void fours(global const float* in,
    global float4* out, int width,
    int terms  // = 24 [0, 64]
) {
    const int p = pixel_index(width);
    const float t = centred(in[p]);
    float a = 1.0f, b = t;
    int i = 0;
    for (; i + 4 <= terms; i += 4) {
        advance(t, &a, &b);
        advance(t, &a, &b);
        advance(t, &a, &b);
        advance(t, &a, &b);
    }
    for (; i < terms; ++i) advance(t, &a, &b);
    out[p] = sheen(t, a, b);
}
