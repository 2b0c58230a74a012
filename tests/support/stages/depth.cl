// How far down the ground is. The loop would never end in a tile that lacked the ground.
stage float depth(Image in, int x, int y) {
    int n = 0;
    while (value_at(in, x, y + n) < 0.5f) ++n;
    return n;
}
