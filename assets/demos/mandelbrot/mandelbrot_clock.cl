// These stages keep the zoom's clock. A trip is one zoom in and out again. The clock holds two numbers: the
// progress of the current trip, from 0 to 1, and the trip's index. Both wrap around, so the clock never loses
// precision. It adds up its steps, so changing the speed does not make the view jump.

//@ format = 1

stage float start(int x,
                  float phase  // = 0.02 [0, 1] How far into the first trip to begin
) {
    return x == 0 ? phase : 0.0f;
}

stage float tick(Image clock, int x,
                 float seconds,  // = 64 [8, 600] For one trip, in and out
                 float dt,       // = @dt
                 int button      // = @button
) {
    const float phase = value_at(clock, 0, 0) + (button ? 0.0f : dt / seconds);
    return x == 0 ? phase - floor(phase) : ((int)value_at(clock, 1, 0) + (int)phase) % 2520;
}
