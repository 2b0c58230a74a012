//@ format = 1
//@ reach = 0
#include "parts/offset.h"

stage float4 gain(Image in, int x, int y,
                  float amount  // = 1 [0, 2] What to multiply by
) {
    return (float4)(colour_at(in, x, y).xyz * amount + OFFSET, 1.0f);
}
