// This is a pixel stage with no input. It draws its own picture, at the
// window's size.

//@ format = 1
//@ about = "Rings that spread from the middle"

stage float4 STARTER(int x, int y, int width, int height, float time,
                     float rings,   // = 6 [1, 40] From middle to top
                     float3 colour  // = #40a0ff
) {
    const float u = (x + 0.5f - 0.5f * width) / height;
    const float v = (y + 0.5f - 0.5f * height) / height;
    const float away = sqrt(u * u + v * v);
    const float wave = 0.5f + 0.5f * sine(2 * rings * away - time);
    return (float4)(wave * colour, 1.0f);
}
