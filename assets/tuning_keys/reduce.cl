// The code of <reduce.cl> as release 0.1.0 had it. Tunings are stored under a hash of it, so never change this file.
#define SIDE 64
Pixel combined(int operation, Pixel a, Pixel b) {
    return operation == 2 ? lesser(a, b) : operation == 3 ? greater(a, b) : a + b;
}
stage Pixel strips(Image in, int x, int y,
                   int operation  // = sum [sum, mean, least, greatest] What to find. NaN anywhere gives NaN
) {
    Pixel result = at(in, x, y * SIDE);
    for (int row = y * SIDE + 1; row < min(y * SIDE + SIDE, in.height); ++row)
        result = combined(operation, result, at(in, x, row));
    return result;
}
Pixel column(Image in, int x, int operation) {
    Pixel result = at(in, x, 0);
    for (int row = 1; row < in.height; ++row) result = combined(operation, result, at(in, x, row));
    return result;
}
stage Pixel blocks(Image strips, int x, int operation) {
    Pixel result = column(strips, x * SIDE, operation);
    for (int i = x * SIDE + 1; i < min(x * SIDE + SIDE, strips.width); ++i)
        result = combined(operation, result, column(strips, i, operation));
    return result;
}
stage Pixel reduce(Image in, Image blocks, int operation) {
    Pixel result = at(blocks, 0, 0);
    for (int i = 1; i < blocks.width; ++i) result = combined(operation, result, at(blocks, i, 0));
    return operation == 1 ? result / ((float)in.width * in.height) : result;
}
