// log.h and picture.h share these parts of what a rewritten source calls.

// Defines a function for `i++`, which passes on the old value and keeps the new one.
#define CLEAVE_STEPPER(name, keep, Type)                                      \
    CLEAVE_INLINE Type name(CleaveTrace* t, int at, int change, Type value) { \
        keep(t, at, value + (Type)(change));                                  \
        return value;                                                         \
    }

#ifdef CLEAVE_IS_KERNEL
// This stands for the place in global memory that an assignment writes, and evaluates it once.
#define CLEAVE_WRITTEN(place) (*(__typeof__(&(place)))cleave_write_buffer(cleave_t, (global char*)&(place), sizeof(place)))

CLEAVE_INLINE int2 cleave_aim(CleaveTrace* t, int2 place) {
    t->place = place;
    return place;
}
#endif
