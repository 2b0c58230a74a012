// The engine adds these passes to a graph, to run a stage on each channel alone, to draw data and to end a pyramid.
//@ format = 1
//@ units = "input"

float channel_of(Data4 v, int index) {
    return index == 0 ? v.x : index == 1 ? v.y : index == 2 ? v.z : v.w;
}

stage float pick(Image in, int x, int y, int index) {
    return channel_of(numbers_at(in, x, y), index);
}

stage Data4 join(Image first, Image second, Image third, Image fourth, int x, int y) {
    return (Data4)(value_at(first, x, y), value_at(second, x, y), value_at(third, x, y), value_at(fourth, x, y));
}

// Colour is multiplied by alpha, so that the colour of a transparent pixel cannot spread.
stage float pick_colour(Image in, int x, int y, int index) {
    const float4 colour = colour_at(in, x, y);
    return colour.w > 0.0f ? colour.w * channel_of(colour, index) : 0.0f;
}

stage float4 join_colour(Image red, Image green, Image blue, Image original, int x, int y) {
    const float alpha = alpha_at(original, x, y);
    const float3 colour = (float3)(value_at(red, x, y), value_at(green, x, y), value_at(blue, x, y));
    return (float4)(alpha > 0.0f ? colour / alpha : 0.0f, alpha);
}

stage float4 as_colour(Image in, int x, int y, RangeMin min, RangeMax max) {
    const float3 numbers = numbers_at(in, x, y).xyz;
    const float3 tones = saturate((numbers - min) * (max == min ? 0.0f : 1.0f / (max - min)));
    return isnan(numbers.x) || isnan(numbers.y) || isnan(numbers.z) ? (float4)(0.0f) : (float4)(tones, 1.0f);
}

// This stands for the level after the last.
stage Data4 zeros() {
    return 0.0f;
}
