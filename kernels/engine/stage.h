// This header declares what a pixel stage sees, for the front end that parses it. A generated kernel defines these
// things in its own way, so no driver reads this file.
#include "pixels.h"

// The front end defines COLOUR_PIXELS as 0 if the stage's first input has one channel.
#if COLOUR_PIXELS
typedef float4 Pixel;
INLINE Pixel premultiply(Pixel p) { return premultiply_float4(p); }
INLINE Pixel unpremultiply(Pixel p) { return unpremultiply_float4(p); }
#else
typedef float Pixel;
INLINE Pixel premultiply(Pixel p) { return p; }
INLINE Pixel unpremultiply(Pixel p) { return p; }
#endif
#undef COLOUR_PIXELS

typedef struct {
    int width, height, depth;
} Image;

Pixel at(Image in, int x, int y);
float value_at(Image in, int x, int y);
float4 colour_at(Image in, int x, int y);
Rgba8 rgba8_at(Image in, int x, int y);
float alpha_at(Image in, int x, int y);
