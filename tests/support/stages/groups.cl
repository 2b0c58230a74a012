// Its picture gives away how many work-items there are, which differs from one shape or grouping to another.
stage float telltale(int x, int y) {
    return (get_global_size(0) + 0.01f * get_global_size(1)) / 256.0f;
}

kernel void grouped(global float* out, int width) {
    out[get_global_id(1) * width + get_global_id(0)] = get_local_id(0);
}

stage float costly(int x, int y) {
    float v = 0.1f + 0.001f * (x + y);
    for (int i = 0; i < 200; ++i) v = 0.5f + 0.5f * v * (1.0f - v) + 0.001f * x;
    return v;
}
