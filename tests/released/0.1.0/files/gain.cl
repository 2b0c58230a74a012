//@ format = 1
//@ reach = 0

#include "parts/bias.h"

stage Pixel gain(Image in, int x, int y,
                 float amount  // = 1 [0, 4]
) {
    return keep_alpha(amount * at(in, x, y) + (biased(0) - 0.125f), at(in, x, y));
}
