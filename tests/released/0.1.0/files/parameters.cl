//@ format = 1
//@ about = "Each column shows one parameter"
//@ size = [20, 1]

stage float4 parameters(Image in, int x,
    float sigma,     // = 2 [0.1, 50] A slider
    int count,
    // = 0.25 [-1, 1] Its comment is above it
    float above,
    float bounded,   // [2, 3] Has no default
    float told,      // Only has a meaning
    int invert,      // = off
    bool enabled,    // = on A tick box
    int mode,        // = multiply [add, multiply, screen] A choice
    float3 ink,      // = #ff8000
    float4 veil,     // = #10203080
    float3 back_colour,
    float3 rim_color,  // = (0.1, 0.2, 0.3)
    float4 tint,
    float2 centre,   // = (0.5, 0.25) [0, 1]
    int2 shift,      // = (3, -4)
    uint seed,       // = 9 [0, 100]
    Table map,       // = magma
    RangeMin low,
    RangeMax high,
    Weights taps,    // = (1 2 1; 2 4 2; 1 2 1)
    Cube grade
) {
    switch (x) {
    case 0: return (float4)(sigma, count, above, bounded);
    case 1: return (float4)(told, invert, enabled, mode);
    case 2: return (float4)(ink, seed);
    case 3: return veil;
    case 4: return (float4)(back_colour, map.size);
    case 5: return (float4)(rim_color, 1);
    case 6: return tint;
    case 7: return (float4)(centre, shift.x, shift.y);
    case 8: return (float4)(channel(map.entries[100], 0), channel(map.entries[100], 1), channel(map.entries[100], 2), channel(map.entries[100], 3));
    case 9: return (float4)(low, high, taps.width, taps.height);
    case 10: return (float4)(taps.values[0], taps.values[1], taps.values[2], taps.values[taps.width * taps.height - 1]);
    case 11: return (float4)(grade.curve_size, grade.lattice_size, 0, 1);
    }
    return grade.lattice_size == 0 ? (float4)(1) : (float4)(vload3(x - 10, grade.values), 1);
}
