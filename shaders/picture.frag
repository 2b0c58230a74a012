#version 330 core
// This shader draws a picture over a faint checkerboard.
uniform float squares_per_pixel;  // If this is 0, the background is black instead.
in vec2 place;
out vec4 colour;

// Returns a premultiplied colour. Either direct.frag or shrinking.frag defines this function. They are separate
// shaders because, on software GL, a loop is slow even if it runs only once.
vec4 picture_at(vec2 place);

void main() {
    ivec2 square = ivec2(gl_FragCoord.xy * squares_per_pixel);
    float grey = squares_per_pixel == 0.0 ? 0.0 : ((square.x + square.y) & 1) == 0 ? 0.13 : 0.17;
    vec4 pixel = picture_at(place);
    colour = vec4(pixel.rgb + grey * (1.0 - pixel.a), 1.0);
}
