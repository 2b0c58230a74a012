// These kernels give the baselines that other kernels are compared with: the cost of a launch, and the cost of
// copying memory.

kernel void nothing(global float4* out) {}

// Each work-item copies `run` vectors. A GPU is fastest with one vector each, and a CPU with many.
kernel void copy(global const float4* restrict in, global float4* restrict out, uint count, uint run) {
    const uint first = get_global_id(0) * run, end = min(first + run, count);
    for (uint i = first; i < end; ++i) out[i] = in[i];
}
