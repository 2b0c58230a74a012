// What kernels are measured against: the cost of a launch, and of moving memory.

kernel void nothing(global float4* out) {}

// A GPU is fastest with a vector for each work-item, and a CPU with a long run of them.
kernel void copy(global const float4* restrict in, global float4* restrict out, uint count, uint run) {
    const uint first = get_global_id(0) * run, end = min(first + run, count);
    for (uint i = first; i < end; ++i) out[i] = in[i];
}
