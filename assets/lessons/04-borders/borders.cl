//@ format = 1

// The mean of a square, with the edge repeated.
// The border is the pixels within `radius` of an edge.

// Safe anywhere, at two clamps for each read.
float4 clamped_mean(global const float4* in,
                    int w, int h, int x, int y, int r) {
    float4 sum = 0.0f;
    for (int dy = -r; dy <= r; ++dy)
        for (int dx = -r; dx <= r; ++dx)
            sum += in[clamp(y + dy, 0, h - 1) * w +
                      clamp(x + dx, 0, w - 1)];
    return sum / (float)((2 * r + 1) * (2 * r + 1));
}

// Safe only where the whole square is inside.
float4 bare_mean(global const float4* in,
                 int w, int x, int y, int r) {
    float4 sum = 0.0f;
    for (int dy = -r; dy <= r; ++dy)
        for (int dx = -r; dx <= r; ++dx)
            sum += in[(y + dy) * w + x + dx];
    return sum / (float)((2 * r + 1) * (2 * r + 1));
}

//@ clamped.clear = false
kernel void clamped(global const float4* in,
    global float4* out, int width, int height,
    int radius  // = 2 [1, 12] Pixels to each side
) {
    const int x = get_global_id(0), y = get_global_id(1);
    out[y * width + x] =
        clamped_mean(in, width, height, x, y, radius);
}

//@ branch.clear = false
kernel void branch(global const float4* in,
    global float4* out, int width, int height,
    int radius  // = 2 [1, 12]
) {
    const int x = get_global_id(0), y = get_global_id(1);
    const int w = width, h = height, r = radius;
    if (x >= r && x < w - r && y >= r && y < h - r)
        out[y * w + x] = bare_mean(in, w, x, y, r);
    else
        out[y * w + x] = clamped_mean(in, w, h, x, y, r);
}

// The picture, with `radius` more pixels on each side.
//@ pad.clear = false
kernel void pad(global const float4* in,
    int in_width, int in_height,
    global float4* out, int width,
    int radius  // = 2 [1, 12]
) {
    const int x = get_global_id(0), y = get_global_id(1);
    const int u = clamp(x - radius, 0, in_width - 1);
    const int v = clamp(y - radius, 0, in_height - 1);
    out[y * width + x] = in[v * in_width + u];
}

//@ padded.clear = false
kernel void padded(global const float4* in, int in_width,
    global float4* out, int width,
    int radius  // = 2 [1, 12]
) {
    const int x = get_global_id(0), y = get_global_id(1);
    out[y * width + x] = bare_mean(
        in, in_width, x + radius, y + radius, radius);
}

// Launched over the interior alone. The test is for a
// picture so small that it has none.
//@ interior.clear = false
kernel void interior(global const float4* in,
    global float4* out, int width, int height,
    int radius  // = 2 [1, 12]
) {
    if (min(width, height) <= 2 * radius) return;
    const int x = get_global_id(0) + radius;
    const int y = get_global_id(1) + radius;
    out[y * width + x] = bare_mean(in, width, x, y, radius);
}

// The border, laid out flat as 2r strips of w + h
// pixels. Strip k is a row of the border, then a column.
int border_line(int k, int side, int r) {
    return k < r ? k : side - 2 * r + k;
}

int2 border_place(int i, int k, int w, int h, int r) {
    return i < w ? (int2)(i, border_line(k, h, r))
                 : (int2)(border_line(k, w, r), i - w);
}

// Corners lie in a row and in a column, and a small
// picture's strips overlap. Each pixel gets one writer.
bool is_writer(int i, int k, int w, int h, int r) {
    const int side = i < w ? h : w;
    const int line = border_line(k, side, r);
    if (k < r ? line >= side : line < r) return false;
    return i < w || (i - w >= r && i - w < h - r);
}

// `out` is the memory of `inner`, so it need write only
// the border.
//@ edge.in_place = true
kernel void edge(global const float4* inner,
    global const float4* in,
    global float4* out, int width, int height,
    int radius  // = 2 [1, 12]
) {
    const int i = get_global_id(0), k = get_global_id(1);
    const int w = width, h = height, r = radius;
    if (!is_writer(i, k, w, h, r)) return;
    const int2 p = border_place(i, k, w, h, r);
    out[p.y * w + p.x] =
        clamped_mean(in, w, h, p.x, p.y, r);
}

// What border_strips in src/lessons/baselines/borders.cpp computes.
//@ strips.clear = false
kernel void strips(global const float4* in,
    int in_width, int in_height,
    global float4* out, int width,
    int radius  // = 2 [1, 12]
) {
    const int i = get_global_id(0), k = get_global_id(1);
    const int w = in_width, h = in_height, r = radius;
    const int2 p = border_place(i, k, w, h, r);
    out[k * width + i] =
        clamped_mean(in, w, h, p.x, p.y, r);
}

//@ paste.in_place = true
kernel void paste(global const float4* inner,
    global const float4* border, int border_width,
    global float4* out, int width, int height,
    int radius  // = 2 [1, 12]
) {
    const int i = get_global_id(0), k = get_global_id(1);
    const int w = width, h = height, r = radius;
    if (!is_writer(i, k, w, h, r)) return;
    const int2 p = border_place(i, k, w, h, r);
    out[p.y * w + p.x] = border[k * border_width + i];
}
