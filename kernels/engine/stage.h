// This header declares what a pixel stage sees, for the front end that parses it. A generated kernel defines these
// things in its own way, so no driver reads this file.
#include "pixels.h"

// The front end says which type the stage's first input gives `Pixel`.
#if defined(PIXELS_ARE_float4)
typedef float4 Pixel;
#elif defined(PIXELS_ARE_Data4)
typedef Data4 Pixel;
#elif defined(PIXELS_ARE_float3)
typedef float3 Pixel;
#elif defined(PIXELS_ARE_float2)
typedef float2 Pixel;
#else
typedef float Pixel;
#endif

#ifdef PIXELS_ARE_float4
INLINE Pixel premultiply(Pixel p) { return premultiply_float4(p); }
INLINE Pixel unpremultiply(Pixel p) { return unpremultiply_float4(p); }
#else
INLINE Pixel premultiply(Pixel p) { return p; }
INLINE Pixel unpremultiply(Pixel p) { return p; }
#endif

typedef struct {
    int width, height, depth, channels;
} Image;

Pixel at(Image in, int x, int y);
float value_at(Image in, int x, int y);
float4 colour_at(Image in, int x, int y);
Rgba8 rgba8_at(Image in, int x, int y);
float alpha_at(Image in, int x, int y);
float2 float2_at(Image in, int x, int y);
float3 float3_at(Image in, int x, int y);
Data4 data4_at(Image in, int x, int y);
Data4 numbers_at(Image in, int x, int y);
int int_at(Image in, int x, int y);
uint uint_at(Image in, int x, int y);
