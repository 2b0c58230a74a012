// With this header before it, a source's `printf` prints nothing. Its arguments are still evaluated, since they may
// change variables. Constants are left out, because text cannot be in vector lanes.
#include "each_argument.h"

#define CLEAVE_DISCARDED(argument) (void)__builtin_choose_expr(__builtin_constant_p(argument), 0, (argument))
#undef printf
#define printf(...) (CLEAVE_EACH(CLEAVE_DISCARDED, __VA_ARGS__) 0)
