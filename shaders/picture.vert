#version 330 core
// One triangle that covers the viewport. The picture's first row goes at the top.
uniform vec4 seen;  // the corner and the size of the part in view, as shares of the picture
out vec2 place;

void main() {
    vec2 corner = vec2(gl_VertexID & 1, gl_VertexID >> 1) * 2.0;
    place = seen.xy + corner * seen.zw;
    gl_Position = vec4(corner.x * 2.0 - 1.0, 1.0 - corner.y * 2.0, 0.0, 1.0);
}
