//@ format = 1
//@ about = "Brightens a colour picture in linear light, with a soft limit"
stage float4 expose(Image in, int x, int y) {
    const float3 light = pow(colour_at(in, x, y).xyz + 0.01f, 2.4f);
    return (float4)(pow(1.0f - exp(-3.0f * light), 1.0f / 2.4f), 1.0f);
}
