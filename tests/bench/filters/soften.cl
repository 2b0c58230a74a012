//@ format = 1
//@ about = "A 5x5 binomial blur of a colour picture, in two passes"
constant float weights[5] = {0.0625f, 0.25f, 0.375f, 0.25f, 0.0625f};

stage float3 columns(Image in, int x, int y) {
    float3 sum = 0.0f;
    for (int d = -2; d <= 2; ++d) sum += weights[d + 2] * colour_at(in, x, y + d).xyz;
    return sum;
}

stage float4 soften(Image columns, int x, int y) {
    float3 sum = 0.0f;
    for (int d = -2; d <= 2; ++d) sum += weights[d + 2] * float3_at(columns, x + d, y);
    return (float4)(sum, 1.0f);
}
