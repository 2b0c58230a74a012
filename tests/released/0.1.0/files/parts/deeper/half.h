#ifndef HALF
#define HALF 0.5f
#endif
