// These passes go around a kernel that runs once for each plane of YUV. As in FFmpeg, a plane's value is in the red
// channel, and has the limited range of video. The weights are those of BT.601, which FFmpeg also uses for RGB.

#define RED_WEIGHT 0.299f
#define BLUE_WEIGHT 0.114f

float luma_of(float3 c) { return RED_WEIGHT * c.x + (1.0f - RED_WEIGHT - BLUE_WEIGHT) * c.y + BLUE_WEIGHT * c.z; }

float4 as_plane(float level) { return (float4)(level / 255.0f, 0.0f, 0.0f, 1.0f); }

// Returns the mean of the pixels that one sample of a plane covers.
float3 mean_colour(Image in, int x, int y, int width, int height) {
    const int across = in.width > width, down = in.height > height;
    x <<= across;
    y <<= down;
    return 0.25f * (colour_at(in, x, y) + colour_at(in, x + across, y) + colour_at(in, x, y + down) +
                    colour_at(in, x + across, y + down)).xyz;
}

stage float4 y_plane(Image in, int x, int y) { return as_plane(16.0f + 219.0f * luma_of(colour_at(in, x, y).xyz)); }

stage float4 u_plane(Image in, int x, int y, int width, int height) {
    const float3 c = mean_colour(in, x, y, width, height);
    return as_plane(128.0f + 112.0f * (c.z - luma_of(c)) / (1.0f - BLUE_WEIGHT));
}

stage float4 v_plane(Image in, int x, int y, int width, int height) {
    const float3 c = mean_colour(in, x, y, width, height);
    return as_plane(128.0f + 112.0f * (c.x - luma_of(c)) / (1.0f - RED_WEIGHT));
}

float level_at(Image plane, int x, int y, int width, int height) {
    return 255.0f * saturate(colour_at(plane, x >> (plane.width < width), y >> (plane.height < height)).x);
}

stage float4 from_planes(Image y_levels, Image u_levels, Image v_levels, int x, int y, int width, int height) {
    const float luma = (level_at(y_levels, x, y, width, height) - 16.0f) / 219.0f;
    const float blue = luma + (level_at(u_levels, x, y, width, height) - 128.0f) / 112.0f * (1.0f - BLUE_WEIGHT);
    const float red = luma + (level_at(v_levels, x, y, width, height) - 128.0f) / 112.0f * (1.0f - RED_WEIGHT);
    const float green = (luma - RED_WEIGHT * red - BLUE_WEIGHT * blue) / (1.0f - RED_WEIGHT - BLUE_WEIGHT);
    return (float4)(saturate((float3)(red, green, blue)), 1.0f);
}
