// The release had no helper of this name.
float4 visible_or(float4 colour, float4 paper) { return colour.w > 0.7f ? colour : paper; }

stage float4 own_helper(Image in, int x, int y) { return visible_or(colour_at(in, x, y), (float4)(1)); }
