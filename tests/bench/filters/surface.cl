//@ format = 1
//@ about = "A 5x5 bilateral blur of a colour picture"
stage float4 surface(Image in, int x, int y) {
    const float3 here = colour_at(in, x, y).xyz;
    float3 sum = 0.0f;
    float total = 0.0f;
    for (int j = -2; j <= 2; ++j)
        for (int i = -2; i <= 2; ++i) {
            const float3 there = colour_at(in, x + i, y + j).xyz, gap = there - here;
            const float weight = exp(-15.0f * dot(gap, gap) - 0.2f * (i * i + j * j));
            sum += weight * there;
            total += weight;
        }
    return (float4)(sum / total, 1.0f);
}
