//@ format = 1
//@ about = "The sum, mean, least or greatest of a whole picture, as one pixel"
//@ strips.size = ["input_width", "ceil(input_height / 8)"]
//@ bands.size = ["input_width", "ceil(input_height / 64)"]
//@ blocks.size = ["min(ceil(input_width / 64), 4096)", "ceil(input_height / 64)"]
//@ size = [1, 1]

//   in -> strips -> bands -> blocks -> reduce
//
// Each pass combines its values in a fixed order, and in most pictures a few dozen at most. So the result is the
// same in every run, and rounding grows far more slowly than in one long sum. Channels are combined apart,
// alpha too. The first pass takes only a few rows, so that a large GPU has enough work-items.

#define SIDE 64

Pixel combined(int operation, Pixel a, Pixel b) {
    return operation == 2 ? lesser(a, b) : operation == 3 ? greater(a, b) : a + b;
}

Pixel column(Image in, int x, int top, int rows, int operation) {
    Pixel result = at(in, x, top);
    for (int row = top + 1; row < min(top + rows, in.height); ++row) result = combined(operation, result, at(in, x, row));
    return result;
}

#define STRIP 8

stage Pixel strips(Image in, int x, int y,
                   int operation  // = sum [sum, mean, least, greatest] What to find. NaN anywhere gives NaN
) {
    return column(in, x, y * STRIP, STRIP, operation);
}

stage Pixel bands(Image strips, int x, int y, int operation) {
    return column(strips, x, y * SIDE, SIDE, operation);
}

// A block's columns lie `width` apart, so that neighbours read side by side.
stage Pixel blocks(Image bands, int x, int y, int width, int operation) {
    Pixel result = column(bands, x, y * SIDE, SIDE, operation);
    for (int i = x + width; i < bands.width; i += width)
        result = combined(operation, result, column(bands, i, y * SIDE, SIDE, operation));
    return result;
}

stage Pixel reduce(Image in, Image blocks, int operation) {
    Pixel result = column(blocks, 0, 0, blocks.height, operation);
    for (int i = 1; i < blocks.width; ++i)
        result = combined(operation, result, column(blocks, i, 0, blocks.height, operation));
    return operation == 1 ? result / ((float)in.width * in.height) : result;
}
