// Its picture is the last bit of a sine, which two right implementations may round either way.
stage float last_bit(Image in, int x, int y) { return as_uint(sin(1 + 9 * value_at(in, x, y))) & 1; }
