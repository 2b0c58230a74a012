// Local memory holds only some of a picture's channels, which are the bits of `kept`. Any other channel reads as 1:
// either no stage uses it, or it is the alpha of an opaque picture.
#pragma once

#define IS_KEPT(kept, channel) ((kept) >> (channel) & 1)
#define KEPT_BEFORE(kept, channel) \
    (((channel) > 0) * IS_KEPT(kept, 0) + ((channel) > 1) * IS_KEPT(kept, 1) + ((channel) > 2) * IS_KEPT(kept, 2))
