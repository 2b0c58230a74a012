#version 330 core
// This shader samples a picture with a single read, and premultiplies it. It is linked with picture.frag when the
// picture is not shrunk much.
uniform sampler2D picture;

vec4 picture_at(vec2 place) {
    vec4 pixel = textureLod(picture, place, 0.0);
    return vec4(pixel.rgb * pixel.a, pixel.a);
}
