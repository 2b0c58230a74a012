// This stage reduces a whole picture to one pixel, in several passes.
//
//   in -> strips -> bands -> blocks -> reduce
//   in -> hidden --------------------> reduce
//
// Each pass combines its values in a fixed order, so the result is the same in every run. In most pictures a pass
// combines only a few dozen values for each output, so rounding errors grow far more slowly than in one long sum.
// Each channel is combined separately, including alpha. The first pass combines only a few rows, so that a large
// GPU has enough work-items.
//
// A pixel whose alpha is 0 is called hidden, and its colour is left out. If every pixel is hidden, none is left
// out, because a simulation may simply not use its fourth channel.

//@ format = 1
//@ about = "The sum, mean, least or greatest of a whole picture, as one pixel"
//@ strips.size = ["input_width", "ceil(input_height / 8)"]
//@ bands.size = ["input_width", "ceil(input_height / 64)"]
//@ blocks.size = ["min(ceil(input_width / 64), 4096)", "ceil(input_height / 64)"]
//@ hidden.size = ["min(ceil(input_width / 64), 4096)", "ceil(input_height / 64)"]
//@ size = [1, 1]
//@ split = "data"

#define SIDE 64
#define STRIP 8

Pixel combined(int operation, Pixel a, Pixel b) {
    return operation == 2 ? lesser(a, b) : operation == 3 ? greater(a, b) : a + b;
}

// Returns the operation's identity: the value that leaves any result unchanged.
Pixel nothing(int operation) {
    return operation == 2 ? INFINITY : operation == 3 ? -INFINITY : 0.0f;
}

Pixel shown(Pixel p, int operation) {
    const Pixel none = keep_alpha(nothing(operation), p);
    return alpha_of(p) == 0.0f ? none : p;
}

Pixel column(Image in, int x, int top, int rows, int operation) {
    Pixel result = at(in, x, top);
    for (int row = top + 1; row < min(top + rows, in.height); ++row) result = combined(operation, result, at(in, x, row));
    return result;
}

stage Pixel strips(Image in, int x, int y,
                   int operation  // = sum [sum, mean, least, greatest] What to find. NaN anywhere gives NaN
) {
    Pixel result = shown(at(in, x, y * STRIP), operation);
    for (int row = y * STRIP + 1; row < min((y + 1) * STRIP, in.height); ++row)
        result = combined(operation, result, shown(at(in, x, row), operation));
    return result;
}

stage Pixel bands(Image strips, int x, int y, int operation) {
    return column(strips, x, y * SIDE, SIDE, operation);
}

// The columns of one block are `width` apart, so that neighbouring work-items read neighbouring pixels.
stage Pixel blocks(Image bands, int x, int y, int width, int operation) {
    Pixel result = column(bands, x, y * SIDE, SIDE, operation);
    for (int i = x + width; i < bands.width; i += width)
        result = combined(operation, result, column(bands, i, y * SIDE, SIDE, operation));
    return result;
}

// Returns whether the `hidden` pass is needed. It is needed only for colour, and then only for a mean, or when the
// first pixel is hidden and so all of them might be.
bool looks_for_hidden(Image in, int operation) {
    return sizeof(Pixel) > sizeof(float) && (operation == 1 || colour_at(in, 0, 0).w == 0.0f);
}

// Combines the colours of a block's hidden pixels. The alpha of the result holds the number of those pixels.
stage Pixel hidden(Image in, int x, int y, int width, int operation) {
    Pixel result = nothing(operation), count = 0.0f;
    if (!looks_for_hidden(in, operation)) return count;
    for (int row = y * SIDE; row < min((y + 1) * SIDE, in.height); ++row) {
        for (int i = x; i < in.width; i += width) {
            const Pixel p = at(in, i, row);
            result = alpha_of(p) == 0.0f ? combined(operation, result, p) : result;
            count += alpha_of(p) == 0.0f ? 1.0f : 0.0f;
        }
    }
    return keep_alpha(result, count);
}

stage Pixel reduce(Image in, Image blocks, Image hidden, int operation) {
    Pixel result = column(blocks, 0, 0, blocks.height, operation), unseen = nothing(operation);
    for (int i = 1; i < blocks.width; ++i)
        result = combined(operation, result, column(blocks, i, 0, blocks.height, operation));

    const int all = in.width * in.height, parts = looks_for_hidden(in, operation) ? hidden.width * hidden.height : 0;
    int seen = all;
    for (int i = 0; i < parts; ++i) {
        unseen = combined(operation, unseen, at(hidden, i % hidden.width, i / hidden.width));
        seen -= (int)colour_at(hidden, i % hidden.width, i / hidden.width).w;
    }
    if (seen == 0) result = keep_alpha(unseen, result);
    return operation == 1 ? keep_alpha(result / (seen == 0 ? all : seen), result / all) : result;
}
