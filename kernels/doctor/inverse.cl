// This file inverts a picture in each of the three forms that users can write. `cleave doctor` runs them as if they
// were a user's code.

stage float as_stage(Image in, int x, int y) {
    return 1.0f - value_at(in, x, y);
}

kernel void on_buffers(global const float* in, global float* out, int width) {
    const int i = get_global_id(1) * width + get_global_id(0);
    out[i] += 1.0f - in[i];  // This also checks that the output starts as zeros.
}

kernel void on_images(read_only image2d_t in, write_only image2d_t out) {
    const int2 place = (int2)(get_global_id(0), get_global_id(1));
    write_imagef(out, place, 1.0f - read_imagef(in, place));
}
