// The debugger adds this pass after code that keeps a variable's value, as picture.h describes.
//@ format = 1

stage Data4 variable(Image in, int x, int y) {
    const Data4 kept = numbers_at(in, x, y);
    const uint bits = as_uint(kept.x);
    return bits == 0 ? (Data4)(NAN) : (Data4)(bits == 0x80000000 ? 0.0f : kept.x, kept.yzw);
}
