//@ format = 1

kernel void vignette(global const float4* in, global float4* out, int width, int height,
                     float strength  // = 3 [0, 10]
) {
    const int x = get_global_id(0), y = get_global_id(1);
    const float u = (x + 0.5f) / width - 0.5f, v = (y + 0.5f) / height - 0.5f;
    const float d = 1.0f + strength * (u * u + v * v);
    out[y * width + x] = in[y * width + x] * (float4)((float3)(1.0f / (d * d)), 1.0f);
}
