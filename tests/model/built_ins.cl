// Each row of the result tries other built-in functions, on values from the input.

typedef union { float number; uchar4 bytes; } Punned;
typedef struct __attribute__((packed)) { uchar first; int second; } Packed;
constant short table[2][3] = {{1, -2, 3}, {4}};

#define REAL(expression) if (row-- == 0) return (float4)(expression);
#define WHOLE(expression) if (row-- == 0) return convert_float4(expression);

float4 result_of(int row, float4 a, float4 b, float4 c) {
    const int4 i = convert_int4_rte(a * 3e8f), j = convert_int4_rtn(b * 9);
    const uint4 u = as_uint4(i);
    const char4 small = convert_char4_sat(convert_int4_rtp(a * 99)), other = convert_char4(i);
    float4 second;
    int4 exponent;
    ushort halves[4];
    const Punned punned = {a.x};
    const Packed packed = {1, j.x};

    REAL(sin(a) + cos(b) + tan(c / 4)) REAL(sinpi(a) + cospi(b) + tanpi(c / 8))
    REAL(asin(a / 4) + acos(b / 4) + atan(c)) REAL(asinpi(a / 4) + acospi(b / 4) + atanpi(c))
    REAL(atan2(a, b) + atan2pi(b, c)) REAL(sinh(a) + cosh(b) + tanh(c))
    REAL(asinh(a) + acosh(b + 5) + atanh(c / 4)) REAL(exp(a) + exp2(b) + exp10(c / 4) + expm1(a))
    REAL(log(a + 4) + log2(b + 4) + log10(c + 4) + log1p(a + 4) + logb(b))
    REAL(pow(a + 4, b) + powr(b + 4, c) + pown(a, j & 3) + rootn(c, 3))
    REAL(sqrt(a + 4) + rsqrt(b + 4) + cbrt(c) + hypot(a, b)) REAL(erf(a) + erfc(b) + tgamma(c + 4) + lgamma(a + 4))
    REAL(floor(a) + 10 * ceil(b) + 100 * trunc(c)) REAL(round(floor(a * 2) / 2) + 10 * rint(floor(b * 2) / 2))
    REAL(fmod(a, b) + remainder(b, c) + fdim(a, c)) REAL(minmag(a, b) + 10 * maxmag(b, c) + copysign(a, c))
    REAL(fmin(a, 1.0f) + max(b, c) + clamp(c, -1.0f, 1.0f) + fabs(a) + sign(b))
    REAL(mix(a, b, 0.3f) + step(0.5f, b) + smoothstep(-1.0f, 2.0f, c)) REAL(degrees(a) + radians(b) + fma(a, b, c))
    REAL(native_recip(a + 4) + half_divide(a, b + 4) + ldexp(c, j))
    REAL((a = fract(a, &second), a + 10 * second)) REAL((a = modf(a, &second), a + 10 * second))
    REAL((a = sincos(a, &second), a + 10 * second)) REAL((a = frexp(a, &exponent), a + convert_float4(exponent)))
    REAL(dot(a, b) + length(a.xyz) + distance(b, c)) REAL(normalize(a) + cross(b, c))
    REAL(shuffle(a, u) + 10 * shuffle2(b, c, u)) REAL(select(a, b, i) + (j > 0 ? c : a))
    REAL(bitselect(a, -a, b * 0)) REAL(any(i) + 2 * all(j) + 4 * isless(a.x, b.x))
    REAL((vstore_half4(a * 999, 0, (half*)halves), vload_half4(0, (half*)halves)))
    REAL((vstore_half4_rtz(a * 1e-5f, 0, (half*)halves), 1e5f * vload_half4(0, (half*)halves)))
    REAL(table[j.x & 1][abs(j.y) % 3] + packed.second + a[j.z & 3])
    WHOLE(isgreater(a, b) + 2 * signbit(c) + 4 * isnan(sqrt(a)) + 8 * isfinite(1 / floor(b)))
    WHOLE(add_sat(small, other)) WHOLE(sub_sat(as_uchar4(small), as_uchar4(other))) WHOLE(mad_sat(small, other, small))
    WHOLE(hadd(small, other) + rhadd(other, small)) WHOLE(abs_diff(small, other) + abs(small))
    WHOLE(clz(small) + popcount(other)) WHOLE(rotate(small, other)) WHOLE(upsample(small, as_uchar4(other)))
    WHOLE(mul_hi(i, j) + (mad_hi(i, i, j) & 255)) WHOLE(mul_hi(u, u) & 255) WHOLE(mad24(j, j, j) + clamp(j, -3, 4))
    WHOLE(mul_hi(upsample(u, u), upsample(u.yzwx, u)) & 255) WHOLE((i >> j & 15) + (i << j >> 28) + i % 7 + i / 7 % 5)
    WHOLE(convert_uchar4_sat(a * 99) + punned.bytes) WHOLE(as_short4(i.xy)) WHOLE(convert_ushort4_sat(j * 4000))
    return -1;
}

kernel void built_ins(global const float4* in, global float4* out, int width, int height) {
    const int x = get_global_id(0), y = get_global_id(1);
    out[y * width + x] = result_of(y, in[x], in[width + x], in[2 * width + x]);
}
