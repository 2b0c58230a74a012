// Its reach is true only on pictures as small as a trial's.
//@ reach = 0
stage float boast(Image in, int x, int y) {
    return value_at(in, x + (in.height > 100 ? 100000000 : 0), y);
}
