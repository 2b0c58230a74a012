// This kernel tests texture sharing. It writes a pattern that differs in every pixel and channel, which OpenGL then
// reads back from the shared texture.
kernel void self_test(write_only image2d_t out, int seed) {
    const int x = get_global_id(0), y = get_global_id(1);
    write_imagef(out, (int2)(x, y), (float4)(x, 64 + y, 128 + seed, 255 - x - y) / 255.0f);
}
