#version 330 core
// This shader draws a picture that is known to be opaque. Software GL runs it twice as fast as picture.frag.
uniform sampler2D picture;
in vec2 place;
out vec4 colour;

void main() {
    colour = texture(picture, place);
}
