// These definitions let a driver build a random stage by itself, as a part of a plain kernel.
typedef struct {
    global const float4* pixels;
    int width, height;
} Image;

float4 colour_at(Image in, int x, int y) {
    return in.pixels[clamp(y, 0, in.height - 1) * in.width + clamp(x, 0, in.width - 1)];
}
float alpha_at(Image in, int x, int y) { return colour_at(in, x, y).w; }
float saturate(float v) { return clamp(v, 0.0f, 1.0f); }
