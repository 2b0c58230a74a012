//@ format = 1

// Three plots side by side. Each applies its own function
// to the picture, and draws that function underneath.

// Kind 0: a square root, by Newton's method.
float root(float t, int rounds) {
    float r = 1.0f;
    for (int i = 0; i < rounds; ++i)
        r = 0.5f * (r + (t + 0.001f) / r);
    return r;
}

// Kind 1: a wave, by swinging a spring.
float wave(float t, int rounds) {
    const float dt = 12.0f * t / rounds;
    float place = 1.0f, speed = 0.0f;
    for (int i = 0; i < rounds; ++i) {
        speed -= dt * place;
        place += dt * speed;
    }
    return 0.5f - 0.45f * place;
}

// Kind 2: a decay, by compound interest.
float decay(float t, int rounds) {
    const float keep = 1.0f - 3.0f * t / rounds;
    float left = 1.0f;
    for (int i = 0; i < rounds; ++i) left *= keep;
    return left;
}

float work(int kind, float t, int rounds) {
    if (kind == 0) return root(t, rounds);
    if (kind == 1) return wave(t, rounds);
    return decay(t, rounds);
}

// A work-item's pixel: a column of the plot of its kind.
typedef struct {
    int kind, x, y;
    float t;      // what the function is applied to
    float level;  // its height in the graph; over 1 above
} Job;

int third(int width) { return (width + 2) / 3; }

Job job_at(global const float* in, int width, int height,
           int kind, int column) {
    Job job;
    job.kind = kind;
    job.x = kind * third(width) + column;
    job.y = get_global_id(1);
    job.level = 3.0f * (height - job.y - 0.25f) / height;
    const float v = job.level > 1.0f
        ? in[job.y * width + min(job.x, width - 1)]
        : (column + 0.5f) / third(width);
    job.t = v > 1.0f ? 1.0f : v > 0.0f ? v : 0.0f;
    return job;
}

// The graph's edge is soft, so that rounding cannot flip
// a pixel.
void paint(global float4* out, int width, Job job,
           float f) {
    if (job.x >= width) return;
    const float d = 60.0f * (0.9f * f - job.level);
    const float fill = d > 1.0f ? 1.0f : d > 0.0f ? d : 0;
    const float v = job.level > 1.0f ? f : 0.8f * fill;
    const float strong = 0.08f + 0.9f * v;
    const float weak = 0.08f + 0.6f * v * v;
    out[job.y * width + job.x] = (float4)(
        job.kind == 0 ? strong : weak,
        job.kind == 1 ? strong : 0.1f + weak,
        job.kind == 2 ? strong : weak, 1.0f);
}

//@ mixed.clear = false
kernel void mixed(global const float* in,
    global float4* out, int width, int height,
    int rounds  // = 24 [12, 256] Of each function's loop
) {
    const int i = get_global_id(0);
    const int kind = i % 3, column = i / 3;
    const Job job = job_at(in, width, height, kind, column);
    paint(out, width, job, work(kind, job.t, rounds));
}

//@ sorted.clear = false
kernel void sorted(global const float* in,
    global float4* out, int width, int height,
    int rounds  // = 24 [12, 256]
) {
    const int i = get_global_id(0), n = third(width);
    const int kind = i / n, column = i % n;
    const Job job = job_at(in, width, height, kind, column);
    paint(out, width, job, work(kind, job.t, rounds));
}

//@ selected.clear = false
kernel void selected(global const float* in,
    global float4* out, int width, int height,
    int rounds  // = 24 [12, 256]
) {
    const int i = get_global_id(0);
    const int kind = i % 3, column = i / 3;
    const Job job = job_at(in, width, height, kind, column);
    float f = root(job.t, rounds);
    f = select(f, wave(job.t, rounds), kind == 1);
    f = select(f, decay(job.t, rounds), kind == 2);
    paint(out, width, job, f);
}

// A kernel for each kind. The second and third write
// into the picture that the first began.
//@ roots.clear = false
kernel void roots(global const float* in,
    global float4* out, int width, int height,
    int rounds  // = 24 [12, 256]
) {
    const int column = get_global_id(0);
    const Job job = job_at(in, width, height, 0, column);
    paint(out, width, job, root(job.t, rounds));
}

//@ waves.in_place = true
kernel void waves(global const float4* begun,
    global const float* in,
    global float4* out, int width, int height,
    int rounds  // = 24 [12, 256]
) {
    const int column = get_global_id(0);
    const Job job = job_at(in, width, height, 1, column);
    paint(out, width, job, wave(job.t, rounds));
}

//@ decays.in_place = true
kernel void decays(global const float4* begun,
    global const float* in,
    global float4* out, int width, int height,
    int rounds  // = 24 [12, 256]
) {
    const int column = get_global_id(0);
    const Job job = job_at(in, width, height, 2, column);
    paint(out, width, job, decay(job.t, rounds));
}
