#version 330 core
// This shader draws one triangle that covers the viewport, with the picture's first row at the top.
// xy is the corner of the visible part and zw is its size, as fractions of the texture.
uniform vec4 seen;
out vec2 place;

void main() {
    vec2 corner = vec2(gl_VertexID & 1, gl_VertexID >> 1) * 2.0;
    place = seen.xy + corner * seen.zw;
    gl_Position = vec4(corner.x * 2.0 - 1.0, 1.0 - corner.y * 2.0, 0.0, 1.0);
}
