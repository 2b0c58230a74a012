// The release had no type of this name.
typedef struct {
    float2 u, v;
} Axes;

stage float own_type(Image in, int x, int y) {
    const Axes axes = {(float2)(0.6f, 0.8f), (float2)(-0.8f, 0.6f)};
    return value_at(in, x, y) + 0.01f * dot(axes.u + axes.v, (float2)(x, y));
}
