//@ format = 1
//@ units.reach = 0

// None of these names meant anything to the release, so they were the user's to take.
float alpha_at(float v) { return 0.5f * v; }

stage float units(Image in, int x, int y) { return alpha_at(value_at(in, x, y)); }

stage float scale(Image units, int x, int y,
                  float depth  // = 3
) {
    return depth * value_at(units, x, y);
}
