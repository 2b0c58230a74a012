//@ format = 1
//@ reach = 0

stage float4 invert(Image in, int x, int y) {
    return (float4)(1 - colour_at(in, x, y).xyz, 1.0f);
}
