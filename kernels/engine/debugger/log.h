// The debugger puts this header before a source that it has rewritten to log what one work-item does. The log starts
// with a CleaveHeader. The debugger chooses the places of all that follows, and defines the macros that give them.
#pragma clang diagnostic ignored "-Wunused-value"

// This must match LogHeader in src/debugger/source/log_layout.hpp.
typedef struct {
    uint x, y, item_x, item_y, items_across, is_searching, last_write;
    uint writer, writes, later_writes, is_cut_short, printed_words;
} CleaveHeader;

// Each function of the source gets a pointer to this.
typedef struct {
    global uint* words;
    int is_on, counts_left;
    // These serve a plain kernel. The addresses are those of its output, and of the chosen pixel in that.
    int is_chosen, is_ending;
    size_t output, output_end, pixel, pixel_end;
    int2 place;
} CleaveTrace;

#define CLEAVE_HEADER(t) ((global CleaveHeader*)(t)->words)
#define CLEAVE_INLINE static inline __attribute__((always_inline))
// The traced code calls these in hundreds of places, so inlining them would make it slow to build.
#define CLEAVE_SHARED static __attribute__((noinline))

CLEAVE_INLINE CleaveTrace cleave_begin_pixel(global const int* words) {
    // A volatile variable keeps the stage out of vector lanes, in which sixteen pixels would write to the log.
    volatile int is_on = 1;
    const CleaveTrace t = { (global uint*)words, is_on, CLEAVE_MOST_COUNTS };
    return t;
}

CLEAVE_INLINE CleaveTrace cleave_begin_item(global uint* words, size_t output, int width, int height, int pixel_bytes) {
    global const CleaveHeader* header = (global const CleaveHeader*)words;
    const int is_chosen = !header->is_searching && get_global_id(0) == header->item_x && get_global_id(1) == header->item_y;
    const size_t pixel = output + ((size_t)header->y * width + header->x) * pixel_bytes;
    const CleaveTrace t = { words, is_chosen, CLEAVE_MOST_COUNTS, is_chosen, 0,
                            output, output + (size_t)width * height * pixel_bytes, pixel, pixel + pixel_bytes };
    return t;
}

// Only the chosen work-item's group has to run.
CLEAVE_INLINE bool cleave_is_idle(global const uint* words) {
    global const CleaveHeader* header = (global const CleaveHeader*)words;
    return !header->is_searching && (header->item_x - (get_global_id(0) - get_local_id(0)) >= get_local_size(0) ||
                                     header->item_y - (get_global_id(1) - get_local_id(1)) >= get_local_size(1));
}

CLEAVE_SHARED void cleave_add(CleaveTrace* t, int at, uint amount) {
    if (t->counts_left-- == 0) CLEAVE_HEADER(t)->is_cut_short = 1;
    if (t->counts_left < 0 || t->is_ending) t->is_on = 0;
    else t->words[at] += amount;
}

CLEAVE_INLINE void cleave_count(CleaveTrace* t, int at) {
    if (t->is_on) cleave_add(t, at, 1);
}

// Code in another file adds its cost to the line that called it.
CLEAVE_INLINE void cleave_charge(CleaveTrace* t, int line, uint operations, uint reads) {
    if (!t->is_on || line <= 0 || line >= CLEAVE_LINES) return;
    if (operations > 0) cleave_add(t, CLEAVE_LINES_AT + 2 * line, operations);
    if (reads > 0) cleave_add(t, CLEAVE_LINES_AT + 2 * line + 1, reads);
}

// A value's place in the log holds how often it was set, its first few values, and then its latest.
CLEAVE_SHARED void cleave_store(global uint* place, const uint* words, int count) {
    const uint earlier = place[0]++;
    place += 1 + count * (earlier < CLEAVE_EARLIER_VALUES ? earlier : CLEAVE_EARLIER_VALUES);
    for (int i = 0; i < count; ++i) place[i] = words[i];
}

#define CLEAVE_WORDS(Type) ((sizeof(Type) + 3) / 4)
#define CLEAVE_BITS(Type) union { Type value; uint words[CLEAVE_WORDS(Type)]; }

// Defines a function that logs a value and passes it on.
#define CLEAVE_KEEPER(name, Type, WIDENED)                                                 \
    CLEAVE_INLINE Type name(CleaveTrace* t, int at, Type value) {                          \
        if (t->is_on) {                                                                    \
            CLEAVE_BITS(Type) bits;                                                        \
            bits.value = value;                                                            \
            cleave_store(t->words + at, bits.words, CLEAVE_WORDS(Type));                   \
        }                                                                                  \
        return value;                                                                      \
    }

CLEAVE_INLINE void cleave_note_write(CleaveTrace* t, bool is_at_pixel, bool is_in_output) {
    global CleaveHeader* header = CLEAVE_HEADER(t);
    if (is_at_pixel && header->is_searching)
        header->writer = 1 + get_global_id(0) + get_global_id(1) * header->items_across;
    if (!t->is_chosen) return;
    if (is_at_pixel) t->is_ending = ++header->writes == header->last_write;
    else if (is_in_output && header->writes > 0) header->later_writes = 1;
}

CLEAVE_INLINE global char* cleave_write_buffer(CleaveTrace* t, global char* place, size_t bytes) {
    const size_t first = (size_t)place;
    cleave_note_write(t, first < t->pixel_end && first + bytes > t->pixel, first >= t->output && first < t->output_end);
    return place;
}

CLEAVE_INLINE void cleave_write_image(CleaveTrace* t) {
    cleave_note_write(t, t->place.x == CLEAVE_HEADER(t)->x && t->place.y == CLEAVE_HEADER(t)->y, true);
}

#include "sites.h"
