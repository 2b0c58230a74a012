#ifndef GUARDED
#define GUARDED 2
#include "../parts/guarded.h"
#endif
