//@ format = 1
//@ about = "The time and the frame's number, as red and green"

stage float4 clock(float time, uint frame) {
    return (float4)(time, frame, 0.0f, 1.0f);
}
