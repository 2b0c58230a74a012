//@ format = 1
//@ about = "Samples of a function that drifts with time"
//@ clear = false
//@ work_size = ["width", 1]

kernel void samples(global float* out, int width,
    float time
) {
    const int i = get_global_id(0);
    const float u = (i + 0.5f) / width;
    out[i] = 0.5f * sin(7.0f * u - 0.4f * time + 0.6f) +
             0.3f * sin(19.0f * u + 0.7f * time);
}
