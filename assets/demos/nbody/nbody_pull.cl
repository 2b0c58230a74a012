// These kernels compute the gravity on each body, by Newton's law with G = 1 and Plummer's softening. If d is the
// vector from body i to body j, the acceleration of body i is
//
//     a_i = sum over j of  m_j d / (|d|^2 + s^2)^(3/2),      s^2 = softening^2 + halo^2 (m_i + m_j).
//
// So a star acts almost as a point, and a heavy body acts as a wide ball of dark matter. Because s is symmetric in
// i and j, momentum and energy are conserved. A body's pull on itself has d = 0, so the loop need not skip it. Each
// body is stored as (x, y, z, mass).

//@ format = 1
//@ about = "The acceleration of each body by all the others"
//@ work_size = ["width", 1]
//@ group_size = [64, 1]
//@ clear = false
//@ slices = true
//@ on_cpu = "pull_cpu"
//@ pull_cpu.work_size = ["ceil(width / 32)", 1]
//@ pull_cpu.group_size = [1, 1]

#define TILE 64

// A work-group copies a tile of bodies to local memory, one body for each work-item. Every work-item then reads the
// whole tile. That divides the reads from global memory by TILE (Nyland, Harris and Prins, GPU Gems 3, chapter 31).
kernel void pull(global const float4* bodies, global float4* out, int width,
                 float softening,  // = 0.1 [0.001, 0.5] The distance within which a star's gravity fades
                 float halo        // = 0.7 [0, 2] The radius of a galaxy's dark matter
) {
    local float4 tile[TILE];
    const int i = get_global_id(0), lane = get_local_id(0);
    const float4 self = bodies[min(i, width - 1)];
    const float swell = halo * halo, own = softening * softening + swell * self.w;
    float3 sum = 0.0f;
    for (int first = 0; first < width; first += TILE) {
        tile[lane] = first + lane < width ? bodies[first + lane] : (float4)(0.0f);
        barrier(CLK_LOCAL_MEM_FENCE);
#pragma unroll 8
        for (int j = 0; j < TILE; ++j) {
            const float4 other = tile[j];
            const float3 d = other.xyz - self.xyz;
            const float inverse = rsqrt(own + swell * other.w + d.x * d.x + d.y * d.y + d.z * d.z);
            sum += other.w * inverse * (inverse * inverse) * d;
        }
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    if (i < width) out[i] = (float4)(sum, 0.0f);
}

#define VECTORS 2    // On a CPU, each work-item handles this many vectors of sixteen bodies.
#define HEAVY 0.01f  // The pull of a body with at least this mass is computed to full precision.

// Returns mass / squared^(3/2). AVX-512 can estimate 1 / sqrt to 14 bits, many times faster than it can divide. The
// errors from thousands of stars average out, so the estimate is refined by a step of Newton's method only for a
// heavy body.
static inline __attribute__((always_inline)) float16 over_cube(float mass, float16 squared) {
#if defined(__clang__) && defined(__AVX512F__) && !defined(PORTABLE)
    const float16 guess = __builtin_ia32_rsqrt14ps512_mask(squared, squared, 0xffff), square = guess * guess;
    const float16 rough = (mass * guess) * square;
    if (__builtin_expect(mass < HEAVY, 1)) return rough;
    return rough * (2.5f - 1.5f * (squared * square));
#else
    return mass / (squared * sqrt(squared));
#endif
}

// Lanes holds one quantity for all of a work-item's bodies, with one body in each lane.
typedef union {
    float16 vectors[VECTORS];
    float each[16 * VECTORS];
} Lanes;

// A CPU needs no tile, because its cache does the same job. A work-item keeps its bodies in registers as several
// independent sums, so the core can work on one while another waits for a result.
kernel void pull_cpu(global const float4* bodies, global float4* out, int width, float softening, float halo) {
    const int first = 16 * VECTORS * get_global_id(0);
    const float swell = halo * halo;
    Lanes x, y, z, own, ax, ay, az;
    for (int k = 0; k < 16 * VECTORS; ++k) {
        const float4 self = bodies[min(first + k, width - 1)];
        x.each[k] = self.x, y.each[k] = self.y, z.each[k] = self.z;
        own.each[k] = softening * softening + swell * self.w;
        ax.each[k] = ay.each[k] = az.each[k] = 0.0f;
    }
    for (int j = 0; j < width; ++j) {
        global const float* other = (global const float*)(bodies + j);
#pragma unroll
        for (int v = 0; v < VECTORS; ++v) {
            const float16 dx = other[0] - x.vectors[v], dy = other[1] - y.vectors[v], dz = other[2] - z.vectors[v];
            const float16 soft = own.vectors[v] + swell * other[3];
            const float16 strength = over_cube(other[3], soft + dx * dx + dy * dy + dz * dz);
            ax.vectors[v] += strength * dx;
            ay.vectors[v] += strength * dy;
            az.vectors[v] += strength * dz;
        }
    }
    for (int k = 0; k < min(16 * VECTORS, width - first); ++k)
        out[first + k] = (float4)(ax.each[k], ay.each[k], az.each[k], 0.0f);
}
