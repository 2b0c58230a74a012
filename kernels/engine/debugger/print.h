// After log.h, this header makes `printf` copy its format and its arguments to the log, and the host formats them.
// Each entry is a word that describes it, and then its bytes. src/debugger/printed_text.cpp reads them.
#include "each_argument.h"

enum { CLEAVE_BEGIN, CLEAVE_END, CLEAVE_TEXT, CLEAVE_SIGNED, CLEAVE_UNSIGNED, CLEAVE_FLOATING };

// Returns where an entry's bytes go, or 0 once the log is full.
CLEAVE_SHARED int cleave_add_entry(CleaveTrace* t, uint kind, uint bytes_each, uint count) {
    const uint used = CLEAVE_HEADER(t)->printed_words;
    if (used > CLEAVE_PRINTED_WORDS) return 0;
    CLEAVE_HEADER(t)->printed_words += 1 + (bytes_each * count + 3) / 4;
    if (CLEAVE_HEADER(t)->printed_words > CLEAVE_PRINTED_WORDS) return 0;
    t->words[CLEAVE_PRINTED_AT + used] = kind | bytes_each << 4 | count << 8;
    return CLEAVE_PRINTED_AT + used + 1;
}

CLEAVE_INLINE int cleave_mark(CleaveTrace* t, uint kind) {
    if (t->is_on) cleave_add_entry(t, kind, 0, 0);
    return 0;
}

CLEAVE_SHARED __attribute__((overloadable)) void cleave_print(CleaveTrace* t, constant char* text) {
    if (!t->is_on) return;
    uint length = 0;
    while (text[length] != 0) ++length;
    const int at = cleave_add_entry(t, CLEAVE_TEXT, 1, length);
    for (uint i = 0; at != 0 && i < length; ++i) t->words[at + i / 4] |= (uint)(uchar)text[i] << 8 * (i % 4);
}

#define CLEAVE_PRINTER(Type, kind, bytes_each, count)                                               \
    CLEAVE_SHARED __attribute__((overloadable)) void cleave_print(CleaveTrace* t, Type value) {     \
        const int at = t->is_on ? cleave_add_entry(t, kind, bytes_each, count) : 0;                 \
        CLEAVE_BITS(Type) bits;                                                                     \
        bits.value = value;                                                                         \
        for (int i = 0; at != 0 && 4 * i < bytes_each * count; ++i) t->words[at + i] = bits.words[i]; \
    }

#define CLEAVE_PRINTED(argument) cleave_print(cleave_t, (argument))
#undef printf
#define printf(...)                                                                     \
    (cleave_mark(cleave_t, CLEAVE_BEGIN), CLEAVE_PRINTED(CLEAVE_FIRST(__VA_ARGS__, 0)), \
     CLEAVE_EACH(CLEAVE_PRINTED, __VA_ARGS__) cleave_mark(cleave_t, CLEAVE_END))
