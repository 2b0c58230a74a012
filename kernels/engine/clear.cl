// This kernel fills a buffer with zeros. It is used with drivers whose own fill command runs on the host.
kernel void clear(global uint* out, uint count) {
    if (get_global_id(0) < count) out[get_global_id(0)] = 0;
}
