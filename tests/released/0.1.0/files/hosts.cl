//@ format = 1

// These only declare the arguments of the host functions that run in their place.
kernel void by_strength(global const float4* in, int in_width, int in_height, global float4* out, float strength) {}

kernel void by_steps(global const float4* in, int in_width, int in_height, global float4* out, int steps) {}

kernel void by_radius(global const float4* in, int in_width, int in_height, global float4* out, int radius) {}
