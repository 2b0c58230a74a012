//@author Nobody in particular
#if 0
#include "gone.h"
#endif
#include "parts/guarded.h"
#define OUT __write_only image2d_t
#define FAST
typedef float real;

#ifndef FAST
kernel void disguised(OUT out) {}
#else
kernel void disguised(OUT out, read_only image2d_t in, sampler_t sampler,
#ifdef SLOW
                      int unused,
#endif
                      // = 3 [0..5] Above
                      real a, /* = 4; before */ real b,
                      real c,  ///< = 5
                      int d    // [in, out] of no meaning
) {
    const int2 at = (int2)(get_global_id(0), get_global_id(1));
    write_imagef(out, at, read_imagef(in, sampler, at - 1) * GUARDED + a + 10 * b + 100 * c + 1000 * d);
}
#endif
