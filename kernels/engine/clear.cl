// Fills a buffer with zeros, for drivers whose own fill runs on the host.
kernel void clear(global uint* out, uint count) {
    if (get_global_id(0) < count) out[get_global_id(0)] = 0;
}
