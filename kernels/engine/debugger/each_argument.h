// CLEAVE_EACH(F, first, ...) gives `F(argument),` for each argument after the first. There may be 24 of those.
#pragma once

#define CLEAVE_EACH(F, ...) CLEAVE_26TH(__VA_ARGS__, CLEAVE_EACH_24, CLEAVE_EACH_23, CLEAVE_EACH_22, CLEAVE_EACH_21, \
    CLEAVE_EACH_20, CLEAVE_EACH_19, CLEAVE_EACH_18, CLEAVE_EACH_17, CLEAVE_EACH_16, CLEAVE_EACH_15, CLEAVE_EACH_14, \
    CLEAVE_EACH_13, CLEAVE_EACH_12, CLEAVE_EACH_11, CLEAVE_EACH_10, CLEAVE_EACH_9, CLEAVE_EACH_8, CLEAVE_EACH_7, \
    CLEAVE_EACH_6, CLEAVE_EACH_5, CLEAVE_EACH_4, CLEAVE_EACH_3, CLEAVE_EACH_2, CLEAVE_EACH_1, CLEAVE_EACH_0, 0)(F, __VA_ARGS__)
#define CLEAVE_26TH(a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q, r, s, t, u, v, w, x, y, wanted, ...) wanted
#define CLEAVE_FIRST(first, ...) first

#define CLEAVE_EACH_0(F, first)
#define CLEAVE_EACH_1(F, first, a) F(a),
#define CLEAVE_EACH_2(F, first, a, ...) F(a), CLEAVE_EACH_1(F, first, __VA_ARGS__)
#define CLEAVE_EACH_3(F, first, a, ...) F(a), CLEAVE_EACH_2(F, first, __VA_ARGS__)
#define CLEAVE_EACH_4(F, first, a, ...) F(a), CLEAVE_EACH_3(F, first, __VA_ARGS__)
#define CLEAVE_EACH_5(F, first, a, ...) F(a), CLEAVE_EACH_4(F, first, __VA_ARGS__)
#define CLEAVE_EACH_6(F, first, a, ...) F(a), CLEAVE_EACH_5(F, first, __VA_ARGS__)
#define CLEAVE_EACH_7(F, first, a, ...) F(a), CLEAVE_EACH_6(F, first, __VA_ARGS__)
#define CLEAVE_EACH_8(F, first, a, ...) F(a), CLEAVE_EACH_7(F, first, __VA_ARGS__)
#define CLEAVE_EACH_9(F, first, a, ...) F(a), CLEAVE_EACH_8(F, first, __VA_ARGS__)
#define CLEAVE_EACH_10(F, first, a, ...) F(a), CLEAVE_EACH_9(F, first, __VA_ARGS__)
#define CLEAVE_EACH_11(F, first, a, ...) F(a), CLEAVE_EACH_10(F, first, __VA_ARGS__)
#define CLEAVE_EACH_12(F, first, a, ...) F(a), CLEAVE_EACH_11(F, first, __VA_ARGS__)
#define CLEAVE_EACH_13(F, first, a, ...) F(a), CLEAVE_EACH_12(F, first, __VA_ARGS__)
#define CLEAVE_EACH_14(F, first, a, ...) F(a), CLEAVE_EACH_13(F, first, __VA_ARGS__)
#define CLEAVE_EACH_15(F, first, a, ...) F(a), CLEAVE_EACH_14(F, first, __VA_ARGS__)
#define CLEAVE_EACH_16(F, first, a, ...) F(a), CLEAVE_EACH_15(F, first, __VA_ARGS__)
#define CLEAVE_EACH_17(F, first, a, ...) F(a), CLEAVE_EACH_16(F, first, __VA_ARGS__)
#define CLEAVE_EACH_18(F, first, a, ...) F(a), CLEAVE_EACH_17(F, first, __VA_ARGS__)
#define CLEAVE_EACH_19(F, first, a, ...) F(a), CLEAVE_EACH_18(F, first, __VA_ARGS__)
#define CLEAVE_EACH_20(F, first, a, ...) F(a), CLEAVE_EACH_19(F, first, __VA_ARGS__)
#define CLEAVE_EACH_21(F, first, a, ...) F(a), CLEAVE_EACH_20(F, first, __VA_ARGS__)
#define CLEAVE_EACH_22(F, first, a, ...) F(a), CLEAVE_EACH_21(F, first, __VA_ARGS__)
#define CLEAVE_EACH_23(F, first, a, ...) F(a), CLEAVE_EACH_22(F, first, __VA_ARGS__)
#define CLEAVE_EACH_24(F, first, a, ...) F(a), CLEAVE_EACH_23(F, first, __VA_ARGS__)
