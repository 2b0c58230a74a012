// These functions join pixels into groups, while many work-items do so at once. Each pixel holds the index of an
// earlier pixel of its group, its parent. The group's first pixel is its own parent, and is called the root. A
// parent may also be -1, which is the root of one more group that has no first pixel.
//
// A parent is written atomically, but may be read while it changes. Both its old and its new value are in the group.
#pragma once

// Follows the parents to the root. Each pixel on the way gets its grandparent, so that later searches are shorter.
static inline int root_of(volatile global int* parents, int pixel) {
    int parent = pixel < 0 ? pixel : parents[pixel];
    while (parent >= 0 && parent != pixel) {
        const int further = parents[parent];
        if (further != parent) atomic_min(parents + pixel, further);
        pixel = parent;
        parent = further;
    }
    return parent;
}

// Makes the earlier of two roots the parent of the later. If another work-item has just given that a parent, the
// group of that parent is joined too.
static inline void join_groups(volatile global int* parents, int a, int b) {
    while (a != b) {
        a = root_of(parents, a);
        b = root_of(parents, b);
        if (a == b) return;
        const int earlier = min(a, b), later = max(a, b), before = atomic_min(parents + later, earlier);
        if (before == later) return;
        a = earlier;
        b = before;
    }
}
