#version 330 core
// This shader samples a picture that is shown shrunk. It averages nine reads spread over the area of one screen
// pixel, because a texture shared with OpenCL cannot have mipmaps.
uniform sampler2D picture;
uniform vec2 footprint;

vec4 tap(vec2 place) {
    vec4 pixel = textureLod(picture, place, 0.0);
    return vec4(pixel.rgb * pixel.a, pixel.a);
}

vec4 picture_at(vec2 place) {
    vec4 sum = vec4(0.0);
    for (int y = -1; y <= 1; ++y)
        for (int x = -1; x <= 1; ++x) sum += tap(place + vec2(x, y) * footprint / 3.0);
    return sum / 9.0;
}
