//@ format = 1

stage float4 paint(int x,
                   float3 colour  // = #102030
) {
    return (float4)(colour, 1);
}
