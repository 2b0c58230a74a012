#version 330 core
// This shader copies a texture to the framebuffer, pixel for pixel.

uniform sampler2D picture;
out vec4 colour;

void main() {
    colour = texelFetch(picture, ivec2(gl_FragCoord.xy), 0);
}
