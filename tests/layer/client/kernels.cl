// The layer's test client runs these kernels.

// Each channel has a different value, so that swapped channels, rows or frames are all detected.
kernel void paint(write_only image2d_t out, int frame) {
    const int2 at = (int2)(get_global_id(0), get_global_id(1));
    write_imagef(out, at, (float4)(at.x, at.y, frame, 200) / 255.0f);
}

kernel void number(global int* out) {
    out[get_global_id(0)] = get_global_id(0);
}
