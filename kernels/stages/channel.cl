// This stage takes one channel out of data or colour.
//@ format = 1
//@ about = "One channel of data or of colour"

stage float channel(Image in, int x, int y,
                    int index  // = 0 [0, 3] From 0 for x or red to 3 for w or alpha; one that is lacking gives NaN
) {
    const Data4 v = numbers_at(in, x, y);
    if (index >= in.channels || (index < 3 && alpha_at(in, x, y) <= 0.0f)) return NAN;
    return index == 0 ? v.x : index == 1 ? v.y : index == 2 ? v.z : v.w;
}
