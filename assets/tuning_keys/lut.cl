// The code of <lut.cl> as release 0.1.0 had it. Tunings are stored under a hash of it, so never change this file.
float3 place_in(global const float* domain, int size, float3 c) {
    const float3 low = vload3(0, domain), high = vload3(1, domain);
    return clamp((c - low) / (high - low), 0.0f, 1.0f) * (size - 1);
}
float3 along_curves(global const float* entries, int size, float3 place) {
    const int3 i = min(convert_int3(place), size - 2);
    const int3 first = 3 * i + (int3)(0, 1, 2), next = first + 3;
    return mix((float3)(entries[first.x], entries[first.y], entries[first.z]),
               (float3)(entries[next.x], entries[next.y], entries[next.z]), place - convert_float3(i));
}
float3 by_tetrahedra(global const float* cell, int3 step, float3 f) {
    const float most = max(f.x, max(f.y, f.z)), least = min(f.x, min(f.y, f.z));
    const float middle = f.x + f.y + f.z - most - least;
    const int first = f.x == most ? step.x : f.y == most ? step.y : step.z;
    const int last = f.z == least ? step.z : f.y == least ? step.y : step.x;
    const int whole = step.x + step.y + step.z;
    return (1 - most) * vload3(0, cell) + (most - middle) * vload3(first, cell) +
           (middle - least) * vload3(whole - last, cell) + least * vload3(whole, cell);
}
float3 across_face(global const float* face, int3 step, float3 f) {
    return mix(mix(vload3(0, face), vload3(step.x, face), f.x),
               mix(vload3(step.y, face), vload3(step.y + step.x, face), f.x), f.y);
}
stage float4 lut(Image in, int x, int y,
                 Cube file,         // The .cube file; none leaves the picture as it is
                 int interpolation  // = tetrahedral [tetrahedral, trilinear] Between a lattice's entries
) {
    const float4 pixel = colour_at(in, x, y);
    float3 c = pixel.xyz;
    if (c.x != c.x || c.y != c.y || c.z != c.z) return pixel;
    global const float* entries = file.values + 12;
    if (file.curve_size > 0)
        c = along_curves(entries, file.curve_size, place_in(file.values, file.curve_size, c));
    const int n = file.lattice_size;
    if (n > 0) {
        const float3 place = place_in(file.values + 6, n, c);
        const int3 i = min(convert_int3(place), n - 2), step = (int3)(1, n, n * n);
        const float3 f = place - convert_float3(i);
        global const float* cell = entries + 3 * (file.curve_size + i.x + n * (i.y + n * i.z));
        c = interpolation == 0 ? by_tetrahedra(cell, step, f)
                               : mix(across_face(cell, step, f), across_face(cell + 3 * step.z, step, f), f.z);
    }
    return (float4)(c, pixel.w);
}
