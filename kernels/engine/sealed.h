#line 1 "cleave:kernels/engine/sealed.h"
// The engine puts this header before every program, to stop the program from reading files. Inline assembly can
// read any file, and `__has_include` can test whether one exists. We block them with macros instead of searching
// the text, because a program can paste their names together from parts.
#pragma clang diagnostic push
#pragma clang diagnostic ignored "-Weverything"
#define asm _Pragma("GCC error \"inline assembly is not allowed, since it can read any file\"")
#define __asm asm
#define __asm__ asm
#undef __has_include
#undef __has_include_next
#undef __has_embed
#pragma clang diagnostic pop
#line 1 "<generated>"
