#version 330 core
// The nearest pixel, for a picture at its own size or larger.
uniform sampler2D picture;

vec4 picture_at(vec2 place) {
    vec4 pixel = textureLod(picture, place, 0.0);
    return vec4(pixel.rgb * pixel.a, pixel.a);
}
