// This header defines where 8-bit results are written: to a buffer, or to the image that is shared with OpenGL.
#pragma once
#include "pixels.h"

#ifdef TARGET_IS_IMAGE
#define Rgba8Target write_only image2d_t

// write_imagef puts the channels in order, whether the driver made the texture RGBA or BGRA.
INLINE void put(Rgba8Target out, int pitch, int x, int y, Rgba8 colour) {
    write_imagef(out, (int2)(x, y), float4_from_Rgba8(colour));
}
#else
#define Rgba8Target global Rgba8* restrict

INLINE void put(Rgba8Target out, int pitch, int x, int y, Rgba8 colour) {
    out[y * pitch + x] = colour;
}
#endif
